package main

import (
	"errors"
	"os"
	"os/exec"
	"testing"
)

func TestTheOfficialTypeScriptClient(t *testing.T) {
	_, noNode := exec.LookPath("node")
	_, noClient := os.Stat("../node_modules/@modelcontextprotocol/sdk")
	if err := errors.Join(noNode, noClient); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("this needs Node and `make node_modules`: %v", err)
	}
	for _, transport := range []string{"stdio", "http", "stateless"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			if output, err := exec.CommandContext(t.Context(), "node", "testdata/mcp/client.mjs", transport, t.TempDir()).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		})
	}
}
