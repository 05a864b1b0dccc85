package node_test

import (
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

// The expected values are Bun's, from jstest/record.js.
func TestMatchesBun(t *testing.T) {
	for _, name := range []string{"pure/text", "pure/events", "pure/util", "pure/stream", "pure/crypto", "pure/zlib", "platform/modules", "platform/files"} {
		t.Run(name, func(t *testing.T) { jstest.Probes(t, "testdata/"+name+".js") })
	}
}
