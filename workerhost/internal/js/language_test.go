package js_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestLanguageMatchesBun(t *testing.T) { jstest.Probes(t, "testdata/language.js") }

func TestRepairsMatchBun(t *testing.T) { jstest.Probes(t, "testdata/repairs.js") }

func TestRandomCodeMatchesBun(t *testing.T) { jstest.Probes(t, "testdata/random.js") }

// BenchmarkLoad compiles and evaluates a module of code, and one of data. Each rate should be the same at each size.
func BenchmarkLoad(b *testing.B) {
	for _, shape := range []struct{ name, before, after string }{{"code", "", ""}, {"data", "export default [", "]"}} {
		unit, err := os.ReadFile("testdata/" + shape.name + ".unit")
		if err != nil {
			b.Fatal(err)
		}
		for _, size := range []int{300_000, 3_000_000} {
			source := []byte(shape.before)
			for i := 0; len(source) < size; i++ {
				source = append(source, bytes.ReplaceAll(unit, []byte("NUMBER"), []byte(strconv.Itoa(i)))...)
			}
			entry := filepath.Join(b.TempDir(), "index.js")
			if err := os.WriteFile(entry, append(source, shape.after...), 0o644); err != nil {
				b.Fatal(err)
			}
			b.Run(shape.name+"/"+strconv.Itoa(size/1000)+"KB", func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				b.ReportAllocs()
				for b.Loop() {
					jstest.Load(b, entry)
				}
			})
		}
	}
}
