package regex_test

import (
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestProbesMatchBun(t *testing.T) { jstest.Probes(t, "testdata/regex.js") }

func TestRandomPatternsMatchBun(t *testing.T) { jstest.Probes(t, "testdata/random.js") }

func BenchmarkRegExp(b *testing.B) {
	p := jstest.Load(b, "testdata/bench.js")
	for _, name := range p.Exports.Get("aiTools").ToObject(p.Realm.VM).Keys() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.Call(b, name)
			}
		})
	}
}
