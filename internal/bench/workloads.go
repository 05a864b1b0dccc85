package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/pluginhost/pluginhost/internal/drive"
)

// workload is a tool, and one call of it.
type workload struct {
	source            []byte
	parameters, input string
	// proof is a part of the right answer.
	proof     string
	stateless bool
}

const countSchema = `{"type":"object","properties":{"count":{"type":"integer","minimum":1},"diameter":{"type":"number"}},"required":["count"]}`

func small() workload {
	return workload{source: fixture("small.js"), parameters: countSchema, input: `{"count":6,"diameter":80}`, proof: `"y":34.641`}
}

func compute() workload {
	return workload{source: fixture("compute.js"), parameters: countSchema, input: `{"count":200}`, proof: `"ok":true`}
}

// kernel orders holes in WebAssembly.
func kernel(holes int, stateless bool) workload {
	module := must(os.ReadFile("pluginsdk/examples/com.example.drilling-order/order.wasm"))
	source := bytes.Replace(fixture("kernel.js"), []byte("KERNEL"), base64.StdEncoding.AppendEncode(nil, module), 1)
	return workload{source: source, parameters: countSchema, input: fmt.Sprintf(`{"count":%d}`, holes), proof: `"ok":true`, stateless: stateless}
}

// points sends and gets about 40 bytes for each.
func points(count int) workload {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprintf(`{"x":%d.25,"y":%[1]d.5,"label":"p%[1]d"}`, i)
	}
	const schema = `{"type":"object","properties":{"points":{"type":"array","items":{"type":"object",
		"properties":{"x":{"type":"number"},"y":{"type":"number"},"label":{"type":"string"}},"required":["x","y"]}}}}`
	return workload{source: fixture("points.js"), parameters: schema, input: `{"points":[` + strings.Join(list, ",") + `]}`, proof: fmt.Sprintf(`"x":%d.25`, count+9)}
}

// rows answers with about 100 bytes for each.
func rows(count int) workload {
	return workload{source: fixture("rows.js"), parameters: countSchema, input: fmt.Sprintf(`{"count":%d}`, count), proof: fmt.Sprintf(`"n":%d`, 100000+count-1)}
}

// bundle is the small tool in a module of the given size.
func bundle(size int) workload {
	w, padding := small(), fixture("padding.js")
	for i := 0; len(w.source) < size; i++ {
		w.source = append(w.source, bytes.ReplaceAll(padding, []byte("NNN"), []byte(strconv.Itoa(i)))...)
	}
	return w
}

func pluginName(i int) string { return "p" + strconv.Itoa(i) }

// dataDir holds enabled copies of the tool, each with a source of its own.
func (w workload) dataDir(copies int) string {
	dir := must(os.MkdirTemp(scratch, "data"))
	names := make([]string, copies)
	for i := range names {
		names[i] = pluginName(i)
		check(drive.WritePlugin(dir, names[i], fmt.Appendf(bytes.Clone(w.source), "// %d\n", i), w.parameters))
		if w.stateless {
			check(drive.MakeStateless(dir, names[i]))
		}
	}
	check(drive.Enable(dir, names...))
	return dir
}

// host is a started server of either kind.
type host struct {
	*drive.Process
	caller
	address string
}

type caller interface {
	Call(tool, input string) ([]byte, error)
	List() ([]byte, error)
}

type opener func(command []string, dataDir string) host

var unlimited = []string{"--rate-limit", "100000000"}

func overHTTP(command []string, dataDir string) host {
	server := must(drive.Serve(command, dataDir, unlimited...))
	return host{server.Process, server, server.Address}
}

func overMCP(command []string, dataDir string) host {
	server := must(drive.StartMCP(command, dataDir, unlimited...))
	return host{Process: server.Process, caller: server}
}

func (h host) call(w workload, plugin int) error {
	result, err := h.Call(drive.Tool(pluginName(plugin)), w.input)
	if err == nil && !bytes.Contains(result, []byte(w.proof)) {
		err = fmt.Errorf("a wrong answer: %.200s", result)
	}
	return err
}

func (h host) stop() { _ = h.Stop() } // the peers die of the signal
