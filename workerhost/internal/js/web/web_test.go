package web_test

import (
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

// The expected values are Bun's, from jstest/record.js.
func TestMatchesBun(t *testing.T) {
	for _, name := range []string{"timers", "encoding", "buffer", "url", "crypto", "events", "clone", "streams"} {
		t.Run(name, func(t *testing.T) { jstest.Probes(t, "testdata/"+name+".js") })
	}
}
