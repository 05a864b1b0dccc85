package js_test

import (
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestLanguageMatchesBun(t *testing.T) { jstest.Probes(t, "testdata/language.js") }
