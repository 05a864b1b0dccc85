package server

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
)

// BenchmarkAddonCall alternates a call over HTTP with starting the same
// process bare, and reports the two medians and their difference.
func BenchmarkAddonCall(b *testing.B) {
	const request = `{"kind":"tool","name":"greet","arguments":{}}` + "\n"
	for _, c := range []struct {
		name, source, tool string
		extraFiles         int
		bare               []string
	}{
		{"lab", "testdata/lab", "echo", 0, []string{"sh", "lab.sh"}},
		{"lab", "testdata/lab", "echo", 5000, []string{"sh", "lab.sh"}},
		{"hello", "examples/python/aamio_hello", "greet", 0, []string{"python3", "-m", "aamio_hello.process"}},
		{"hello", "examples/php", "greet", 0, []string{"php", "process.php"}},
		{"hello", "examples/node", "greet", 0, []string{"node", "process.mjs"}},
	} {
		b.Run(fmt.Sprintf("%s+%dfiles", c.bare[0], c.extraFiles), func(b *testing.B) {
			check := func(err error) {
				if err != nil {
					b.Fatal(err)
				}
			}
			dir := filepath.Join(b.TempDir(), filepath.Base(c.source))
			check(os.CopyFS(dir, os.DirFS("../../workerhost/addon/"+c.source)))
			for i := range c.extraFiles {
				check(os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), []byte(request), 0o644))
			}
			program, err := exec.LookPath(c.bare[0])
			if err != nil {
				b.Skip(err)
			}
			workDir := dir
			if c.bare[0] == "python3" { // past any shim, as our own calls go
				direct, err := exec.Command(program, "-c", "import sys; print(sys.executable, end='')").Output()
				check(err)
				program, workDir = string(direct), filepath.Dir(dir)
			}
			b.Setenv("AAMIO_ADDONS", dir)
			tools, dataDir := catalog.New(nil), b.TempDir()
			manager, err := extensions.New(extensions.Config{DataDir: dataDir, StateDir: dataDir, Catalog: tools, AddonStartsPerMinute: 1 << 30})
			check(err)
			defer manager.Close(b.Context())
			_, err = manager.EnableAddon(b.Context(), extensions.Actor{}, c.name)
			check(err)
			s := start(b, Config{Catalog: tools})

			var served, bare []time.Duration
			for b.Loop() {
				began := time.Now()
				answer := s.send(http.MethodPost, "/api/ai/actions/invoke", `{"tool":"aamio_addon_`+c.name+"_"+c.tool+`","input":{}}`)
				served = append(served, time.Since(began))
				if answer.expect(b, http.StatusOK); strings.Contains(answer.body, `"fix"`) {
					b.Fatal(answer.body)
				}

				began = time.Now()
				process := exec.Command(program, c.bare[1:]...)
				process.Dir, process.Stdin = workDir, strings.NewReader(request)
				_, err := process.Output()
				bare = append(bare, time.Since(began))
				check(err)
			}
			median := func(times []time.Duration) float64 {
				slices.Sort(times)
				return times[len(times)/2].Seconds() * 1000
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(served), "served-ms")
			b.ReportMetric(median(bare), "bare-ms")
			b.ReportMetric(median(served)-median(bare), "own-ms")
		})
	}
}
