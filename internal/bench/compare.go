package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pluginhost/pluginhost/internal/drive"
)

type side struct {
	name    string
	command []string
}

// field is those who take turns at one interface. The sidecar is first.
type field struct {
	open  opener
	sides []side
}

// comparison is one row. Its measure runs after a first call, which came startUp after the launch.
type comparison struct {
	name, unit string
	field
	workload
	plugins int
	measure func(h host, w workload, startUp time.Duration) float64
}

func comparisons() []comparison {
	peers := filepath.Join(fixtures, "peers")
	ours, bun := side{"sidecar", []string{sidecar}}, filepath.Join(peers, "node_modules/.bin/bun")
	http := field{overHTTP, []side{ours, {"Bun workers", []string{bun, peers + "/bun-host.js"}}}}
	mcp := field{overMCP, []side{ours, {"SDK on Bun", []string{bun, peers + "/mcp-server.mjs"}}, {"on Node", []string{"node", peers + "/mcp-server.mjs"}}}}
	startUp := func(_ host, _ workload, took time.Duration) float64 { return milliseconds(took) }
	return []comparison{
		{"Start to first answer: HTTP, 1 plugin", " ms", http, small(), 1, startUp},
		{"Start to first answer: HTTP, 50 plugins", " ms", http, small(), 50, startUp},
		{"Start to first answer: MCP, 50 plugins", " ms", mcp, small(), 50, startUp},
		{"Memory: HTTP, 50 enabled, 5 used", " MB", http, small(), 50, memoryAfter(5)},
		{"Memory: HTTP, 50 enabled, all used", " MB", http, small(), 50, memoryAfter(50)},
		{"Memory: MCP, 50 enabled, 5 used", " MB", mcp, small(), 50, memoryAfter(5)},
		{"Calls: HTTP, one at a time", "/s", http, small(), 1, wrk(1)},
		{"Calls: HTTP, 32 at a time", "/s", http, small(), 1, wrk(32)},
		{"Calls: HTTP, 100 KB input", "/s", http, points(2500), 1, wrk(1)},
		{"Calls: MCP, one at a time", "/s", mcp, small(), 1, callers(1)},
		{"Calls: MCP, 32 at a time", "/s", mcp, small(), 1, callers(32)},
		{"Calls: MCP, with pauses", " µs", mcp, small(), 1, paced},
		{"Calls: HTTP, compute-heavy JavaScript", "/s", http, compute(), 1, callers(1)},
		{"Calls: HTTP, compute-heavy WebAssembly", "/s", http, kernel(1000, false), 1, callers(1)},
		{"Calls: HTTP, the same, stateless and 4 at a time", "/s", http, kernel(1000, true), 1, callers(4)},
	}
}

func (c comparison) print() {
	rounds := 3
	if c.unit == " ms" {
		rounds = 9
	}
	dir, samples := c.dataDir(c.plugins), make([][]float64, len(c.sides))
	for round := range rounds + 1 {
		for i, side := range c.sides {
			// The first round fills the caches.
			if sample := c.sample(side, dir, round > 0); round > 0 {
				samples[i] = append(samples[i], sample)
			}
		}
	}
	ours := median(samples[0])
	var peers []string
	var ratios []float64
	for i, side := range c.sides[1:] {
		theirs := median(samples[i+1])
		peers = append(peers, side.name+" "+figure(theirs, c.unit))
		if ratios = append(ratios, theirs/ours); c.unit == "/s" {
			ratios[i] = ours / theirs
		}
	}
	fmt.Printf("| %s | %s | %s | %#.2gx |\n", c.name, figure(ours, c.unit), strings.Join(peers, ", "), slices.Min(ratios))
}

func (c comparison) sample(s side, dir string, counts bool) float64 {
	began := time.Now()
	h := c.open(s.command, dir)
	defer h.stop()
	if check(h.call(c.workload, 0)); !counts {
		return 0
	}
	return c.measure(h, c.workload, time.Since(began))
}

func milliseconds(took time.Duration) float64 { return took.Seconds() * 1000 }

func memoryAfter(used int) func(host, workload, time.Duration) float64 {
	return func(h host, w workload, _ time.Duration) float64 {
		for plugin := range used {
			check(h.call(w, plugin))
		}
		time.Sleep(300 * time.Millisecond)
		return h.Usage().MemoryMB
	}
}

func callers(count int) func(host, workload, time.Duration) float64 {
	return func(h host, w workload, _ time.Duration) float64 {
		var calls atomic.Int64
		var group errgroup.Group
		began := time.Now()
		for range count {
			group.Go(func() (err error) {
				for ; err == nil && time.Since(began) < 2*time.Second; calls.Add(1) {
					err = h.call(w, 0)
				}
				return err
			})
		}
		check(group.Wait())
		return float64(calls.Load()) / time.Since(began).Seconds()
	}
}

// paced calls as an assistant does, and gives the median wait.
func paced(h host, w workload, _ time.Duration) float64 {
	waits := make([]float64, 81)
	for i := range waits {
		time.Sleep(15 * time.Millisecond)
		began := time.Now()
		check(h.call(w, 0))
		waits[i] = 1000 * milliseconds(time.Since(began))
	}
	return median(waits)
}

// wrk leaves more of the machine to the server than Go's own client does.
func wrk(connections int) func(host, workload, time.Duration) float64 {
	return func(h host, w workload, _ time.Duration) float64 {
		body := filepath.Join(scratch, "body.json")
		check(os.WriteFile(body, drive.InvokeBody(drive.Tool(pluginName(0)), w.input), 0o600))
		report := must(exec.Command("wrk", "-t1", "-d2s", "-c"+strconv.Itoa(connections), "-s", filepath.Join(fixtures, "post.lua"),
			"http://"+h.address+drive.InvokePath, "--", drive.Token, body).Output())
		for _, trouble := range []string{"WRONG", "Non-2xx", "Socket errors"} {
			if bytes.Contains(report, []byte(trouble)) {
				panic(fmt.Sprintf("wrk reports: %.500s", report))
			}
		}
		_, rate, _ := strings.Cut(string(report), "Requests/sec:")
		return must(strconv.ParseFloat(strings.Fields(rate)[0], 64))
	}
}
