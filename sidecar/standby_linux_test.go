package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/internal/drive"
)

func TestStandbyIsTakenOrEnds(t *testing.T) {
	dir := t.TempDir()
	mustDo(t, drive.WritePlugin(dir, "calm", mustGet(os.ReadFile("../testdata/modules/soak.js"))(t), `{"type":"object"}`))
	mustDo(t, drive.Enable(dir, "calm"))
	// The first start fills the cache, so that the later ones need no process to load.
	for _, calls := range []bool{true, true, false} {
		server := mustGet(drive.Serve([]string{"sidecar"}, dir))(t)
		t.Cleanup(func() { _ = server.Stop() }) // in case of a failure
		var want []string
		if calls {
			mustGet(server.Call(drive.Tool("calm"), `{"token":"t","wait":0}`))(t)
			want = []string{drive.ID("calm")}
		}
		waitUntil(t, fmt.Sprint("the workers are ", want), func() bool { return slices.Equal(workerNames(server.PID()), want) })
		mustDo(t, server.Stop())
	}
}

func workerNames(host int) (names []string) {
	for _, pid := range drive.Descendants(host) {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		arguments := strings.Split(strings.TrimRight(string(line), "\x00"), "\x00")
		names = append(names, arguments[len(arguments)-1])
	}
	return names
}
