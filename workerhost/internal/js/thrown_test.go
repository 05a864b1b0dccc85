package js_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func realTempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// stackPlugin writes testdata/stack.txtar, and returns its folder and the entry's lines.
func stackPlugin(t *testing.T) (dir string, lines []string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/stack.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir = realTempDir(t)
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir, strings.Split(string(archive.Files[0].Data), "\n")
}

func thrownBy(p *jstest.Plugin, tool string) js.Thrown {
	call, _ := goja.AssertFunction(p.Exports.Get("aiTools").ToObject(p.Realm.VM).Get(tool))
	result, err := call(goja.Undefined())
	if err != nil {
		return p.Module.DescribeError(err)
	}
	return p.Module.Describe(result.Export().(*goja.Promise).Result())
}

func TestErrorsPointAtTheAuthorsLine(t *testing.T) {
	for size, padding := range map[string]int{"small": 0, "with a thinned source map": 20_000} {
		t.Run(size, func(t *testing.T) {
			dir, lines := stackPlugin(t)
			entry := filepath.Join(dir, "index.ts")
			if err := os.WriteFile(entry, []byte(strings.Join(lines, "\n")+"export const padding = ["+strings.Repeat("NaN,", padding)+"]"), 0o644); err != nil {
				t.Fatal(err)
			}
			p := jstest.Load(t, entry)
			marked := func(mark string) string {
				return fmt.Sprint("index.ts:", 1+slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "// "+mark) }))
			}
			for tool, want := range map[string]struct{ name, message, place string }{
				"own":       {"TypeError", "negative size", "lib/größe check.ts:4"},
				"engine":    {"TypeError", "Cannot read property", marked("engine")},
				"package":   {"Error", "in a package", marked("package")},
				"native":    {"SyntaxError", "", marked("native")},
				"regex":     {"SyntaxError", `Invalid regular expression: invalid property expression \p{Nope}`, marked("regex")},
				"text":      {"", "only text", marked("text")},
				"quoting":   {"Error", "failed:", marked("quoting")},
				"getter":    {"", "an exception that cannot be printed", marked("getter")},
				"generator": {"RangeError", "in a generator", marked("generator")},
				"overflow":  {"RangeError", "Maximum call stack size", marked("overflow")},
				"prebuilt":  {"Error", "prebuilt", "src/built.ts:42"},
			} {
				got := thrownBy(p, tool)
				if got.Name != want.name || !strings.HasPrefix(got.Message, want.message) || fmt.Sprint(got.File, ":", got.Line) != want.place {
					t.Errorf("%s: got %+v, want %+v", tool, got, want)
				}
			}
			if stack := p.Call(t, "stack"); !strings.Contains(stack, "check.ts:4:") || !strings.Contains(stack, "stack ("+marked("stack")+":") {
				t.Errorf("the plugin sees the stack %s", stack)
			}
		})
	}
}

func TestStackHasNamesAndColumns(t *testing.T) {
	dir, _ := stackPlugin(t)
	got := thrownBy(jstest.Load(t, filepath.Join(dir, "index.ts")), "own").Stack
	if want := "    at checked (lib/größe check.ts:4:23)\n    at own (index.ts:16:14)"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSyntaxThatOnlyGojaRefuses(t *testing.T) {
	dir, _ := stackPlugin(t)
	bundle, err := compile.Build(compile.Request{Dir: dir, Entry: "rejected.js"})
	if err != nil {
		t.Fatal(err)
	}
	// goja's parser refuses the first, and its compiler the second.
	for _, misplaced := range []string{"super", "super.x"} {
		module := js.NewModule(js.New(realm.Hooks{}), strings.Replace(bundle.Code, "placeholder", misplaced, 1), bundle.SourceMap)
		if _, err = module.Evaluate(func(*goja.Object) {}); err == nil {
			t.Fatal("the module loaded")
		}
		if got := module.DescribeError(err); got.Name != "SyntaxError" || got.File != "rejected.js" || got.Line != 3 {
			t.Errorf("got %+v, want a SyntaxError at rejected.js:3", got)
		}
	}
}
