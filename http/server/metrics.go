package server

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/usage"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// exposition writes Prometheus' text format. The client libraries do work at
// start-up, for which every worker would pay.
type exposition struct {
	*bufio.Writer
	escape *strings.Replacer
}

func newExposition(w io.Writer) exposition {
	return exposition{bufio.NewWriter(w), strings.NewReplacer(`\`, `\\`, `"`, `\"`)}
}

func (e exposition) family(name, kind, help string) {
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

// sample takes labels as names and values in turn.
func (e exposition) sample(name string, value any, labels ...string) {
	var pairs []string
	for label := range slices.Chunk(labels, 2) {
		pairs = append(pairs, label[0]+`="`+e.escape.Replace(plaintext.Line(label[1]))+`"`)
	}
	if len(pairs) > 0 {
		name += "{" + strings.Join(pairs, ",") + "}"
	}
	fmt.Fprintln(e, name, value)
}

func (s *Server) metrics(w http.ResponseWriter, _ *http.Request, _ string) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	e := newExposition(w)
	defer e.Flush()

	e.calls(s.config.Usage.Totals())
	plugins, _ := s.plugins() // the last good list is the one in force
	e.plugins(plugins)

	e.family("sidecar_audit_lost_lines_total", "counter", "Lines that could not be written to the audit log.")
	e.sample("sidecar_audit_lost_lines_total", s.config.Audit.Lost())
	e.family("sidecar_build_info", "gauge", "Always 1.")
	e.sample("sidecar_build_info", 1, "version", s.config.Version)

	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	e.family("go_memstats_heap_inuse_bytes", "gauge", "Heap of the sidecar itself, without its workers.")
	e.sample("go_memstats_heap_inuse_bytes", memory.HeapInuse)
	e.family("go_goroutines", "gauge", "Goroutines of the sidecar itself.")
	e.sample("go_goroutines", runtime.NumGoroutine())
}

// calls takes totals in the order of their owners.
func (e exposition) calls(totals []usage.Totals) {
	var owners []usage.Totals
	e.family("sidecar_tool_calls_total", "counter", "Finished calls of a tool, through any interface.")
	for _, series := range totals {
		e.sample("sidecar_tool_calls_total", series.Calls, "plugin", series.Owner, "tool", series.Tool, "outcome", string(series.Outcome))
		if len(owners) == 0 || owners[len(owners)-1].Owner != series.Owner {
			owners = append(owners, usage.Totals{Series: series.Series})
		}
		owners[len(owners)-1].Add(series)
	}

	const name = "sidecar_tool_call_duration_seconds"
	e.family(name, "histogram", "Time of a call, without the wait for approval.")
	for _, sum := range owners {
		for i, bound := range usage.Bounds {
			e.sample(name+"_bucket", sum.Within[i], "plugin", sum.Owner, "le", strconv.FormatFloat(bound.Seconds(), 'f', -1, 64))
		}
		e.sample(name+"_bucket", sum.Calls, "plugin", sum.Owner, "le", "+Inf")
		e.sample(name+"_sum", sum.Time.Seconds(), "plugin", sum.Owner)
		e.sample(name+"_count", sum.Calls, "plugin", sum.Owner)
	}
}

func (e exposition) plugins(plugins []extensions.Status) {
	plugins = slices.DeleteFunc(plugins, func(plugin extensions.Status) bool { return !plugin.Enabled })
	each := func(name, kind, help string, value func(extensions.Status) any) {
		e.family(name, kind, help)
		for _, plugin := range plugins {
			e.sample(name, value(plugin), "plugin", plugin.ID)
		}
	}
	each("sidecar_plugin_up", "gauge", "1 if an enabled plugin serves, 0 if it is faulted or not loaded.", func(plugin extensions.Status) any {
		if plugin.State == extensions.Enabled {
			return 1
		}
		return 0
	})
	each("sidecar_plugin_pending_calls", "gauge", "Calls that have not been answered.", func(plugin extensions.Status) any { return plugin.Pending })
	each("sidecar_plugin_crashes_total", "counter", "Workers that died or were killed.", func(plugin extensions.Status) any { return plugin.Crashes })
	each("sidecar_plugin_memory_bytes", "gauge", "Resident memory of the worker, or 0 without one.", func(plugin extensions.Status) any { return plugin.MemoryBytes })
}
