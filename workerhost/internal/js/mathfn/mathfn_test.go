package mathfn_test

import (
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestProbes(t *testing.T) { jstest.Probes(t, "testdata/probes.js") }
