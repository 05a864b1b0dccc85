package wasm_test

import (
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestAPI(t *testing.T) { jstest.Probes(t, "testdata/api.js") }
