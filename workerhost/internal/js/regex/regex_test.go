package regex_test

import (
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestProbesMatchBun(t *testing.T) { jstest.Probes(t, "testdata/regex.js") }
