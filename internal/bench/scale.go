package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/pluginhost/pluginhost/internal/drive"
)

// scaling is one row, measured at a size and at ten times that.
type scaling struct {
	name, unit string
	size       int
	measure    func(size int) float64
}

func (s scaling) print() {
	fmt.Printf("| %s | %s | %s |\n", s.name, figure(s.measure(s.size), s.unit), figure(s.measure(10*s.size), s.unit))
}

func scalings() []scaling {
	// Filling a cache for many plugins takes a while, so rows share their directories.
	dirs := map[int]string{}
	warm := func(plugins int) string {
		if dirs[plugins] == "" {
			dirs[plugins] = small().dataDir(plugins)
			firstAnswer(small(), dirs[plugins])
		}
		return dirs[plugins]
	}
	list := func(open opener) func(int) float64 {
		return func(plugins int) float64 {
			return serving(open, warm(plugins), func(h host) { must(h.List()) })
		}
	}
	call := func(open opener, sized func(int) workload) func(int) float64 {
		return func(size int) float64 {
			w := sized(size)
			return serving(open, w.dataDir(1), func(h host) { check(h.call(w, 0)) })
		}
	}
	command := func(arguments ...string) func(int) float64 {
		return func(plugins int) float64 {
			dir := warm(plugins)
			return timed(9, func() { check(exec.Command(sidecar, append(arguments, "--data-dir", dir)...).Run()) })
		}
	}
	return []scaling{
		{"Start, empty cache: 5 and 50 plugins", " ms", 5, func(plugins int) float64 { return coldStart(small(), plugins) }},
		{"Start, empty cache: a bundle of 0.3 and 3 MB", " ms", 300e3, func(size int) float64 { return coldStart(bundle(size), 1) }},
		{"Start, cached: a bundle of 0.3 and 3 MB", " ms", 300e3, func(size int) float64 { return warmStart(bundle(size), bundle(size).dataDir(1)) }},
		{"Start, cached: 100 and 1,000 plugins", " ms", 100, func(plugins int) float64 { return warmStart(small(), warm(plugins)) }},
		{"The catalog: 100 and 1,000 plugins", " ms", 100, list(overHTTP)},
		{"`tools/list`: 100 and 1,000 plugins", " ms", 100, list(overMCP)},
		{"A save to its first answer: among 100 and 1,000 plugins", " ms", 100, func(plugins int) float64 { return reload(warm(plugins)) }},
		{"HTTP call: 0.4 and 4 MB result", " ms", 4000, call(overHTTP, rows)},
		{"MCP call: 0.4 and 4 MB result", " ms", 4000, call(overMCP, rows)},
		{"HTTP call: 0.4 and 4 MB each way", " ms", 9000, call(overHTTP, points)},
		{"`sidecar call`: among 100 and 1,000 plugins", " ms", 100, command("call", drive.Tool("p99"), small().input)},
		{"`sidecar tools`: 100 and 1,000 plugins", " ms", 100, command("tools")},
		{"`sidecar plugin list`: 100 and 1,000 plugins", " ms", 100, command("plugin", "list")},
		{"Idle, as part of a core: 5 and 50 live workers", "‰", 5, idleLoad},
	}
}

// timed is the median of several runs, in milliseconds.
func timed(runs int, run func()) float64 {
	samples := make([]float64, runs)
	for i := range samples {
		began := time.Now()
		run()
		samples[i] = milliseconds(time.Since(began))
	}
	return median(samples)
}

func serving(open opener, dir string, request func(host)) float64 {
	h := open([]string{sidecar}, dir)
	defer h.stop()
	time.Sleep(500 * time.Millisecond) // for the checks that follow a start
	return timed(9, func() { request(h) })
}

func firstAnswer(w workload, dir string) float64 {
	var h host
	defer func() { h.stop() }()
	return timed(1, func() {
		h = overHTTP([]string{sidecar}, dir)
		check(h.call(w, 0))
	})
}

func coldStart(w workload, plugins int) float64 {
	return median([]float64{firstAnswer(w, w.dataDir(plugins)), firstAnswer(w, w.dataDir(plugins)), firstAnswer(w, w.dataDir(plugins))})
}

func warmStart(w workload, dir string) float64 {
	firstAnswer(w, dir)
	return median([]float64{firstAnswer(w, dir), firstAnswer(w, dir), firstAnswer(w, dir)})
}

func reload(dir string) float64 {
	w, edits := small(), 0
	entry := filepath.Join(dir, "plugins", drive.ID(pluginName(1)), "index.js")
	return serving(overHTTP, dir, func(h host) {
		edits++
		w.proof = fmt.Sprint("holes", edits)
		check(os.WriteFile(entry, bytes.Replace(w.source, []byte("holes"), []byte(w.proof), 1), 0o644))
		for deadline := time.Now().Add(10 * time.Second); h.call(w, 1) != nil; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				panic("an edit was not loaded")
			}
		}
	})
}

func idleLoad(workers int) float64 {
	const span = 20 * time.Second
	w := small()
	h := overHTTP([]string{sidecar}, w.dataDir(workers))
	defer h.stop()
	memoryAfter(workers)(h, w, 0)
	time.Sleep(2 * time.Second)
	before := h.Usage().CPU
	time.Sleep(span)
	return 1000 * float64(h.Usage().CPU-before) / float64(span)
}
