package main

import (
	"errors"
	"os"
	"os/exec"
	"testing"
)

func TestTheOfficialTypeScriptClient(t *testing.T) {
	t.Run("v1", func(t *testing.T) { testTypeScriptClient(t, "sdk", "client.mjs") })
	t.Run("v2", func(t *testing.T) { testTypeScriptClient(t, "client", "versions.mjs") })
}

func testTypeScriptClient(t *testing.T, npmPackage, script string) {
	_, noNode := exec.LookPath("node")
	_, noClient := os.Stat("../node_modules/@modelcontextprotocol/" + npmPackage)
	if err := errors.Join(noNode, noClient); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("this needs Node and `make node_modules`: %v", err)
	}
	for _, transport := range []string{"stdio", "http", "stateless"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			if output, err := exec.CommandContext(t.Context(), "node", "testdata/mcp/"+script, transport, t.TempDir()).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		})
	}
}
