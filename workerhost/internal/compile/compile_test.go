package compile_test

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// extract writes an archive's files, and returns its folder "plugin". A file
// named "a -> b" is a symbolic link. The files under "want/" come back as text.
func extract(t *testing.T, name string, save func([]byte) []byte) (dir string, want map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	check(t, err)
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	want = map[string]string{}
	for _, file := range archive.Files {
		if key, ok := strings.CutPrefix(file.Name, "want/"); ok {
			want[key] = strings.TrimSpace(string(file.Data))
			continue
		}
		name, target, isLink := strings.Cut(file.Name, " -> ")
		path := filepath.Join(root, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if isLink {
			check(t, os.Symlink(strings.ReplaceAll(target, "$ROOT", root), path))
		} else {
			check(t, os.WriteFile(path, save(file.Data), 0o644))
		}
	}
	return filepath.Join(root, "plugin"), want
}

func asIs(data []byte) []byte { return data }

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

// Each of these archives has an index.ts whose tool "run" gives want/result, from the files in want/inputs.
func TestImports(t *testing.T) {
	for _, name := range []string{"files", "packages", "tsconfig", "parents", "late", "core"} {
		t.Run(name, func(t *testing.T) {
			dir, want := extract(t, name, asIs)
			expect(t, "result", jstest.Load(t, filepath.Join(dir, "index.ts")).Call(t, "run"), want["result"])

			bundle, err := compile.Build(compile.Request{Dir: dir, Entry: "index.ts"})
			check(t, err)
			expect(t, "inputs", strings.Join(slices.Sorted(maps.Keys(bundle.Inputs)), " "), strings.Join(strings.Fields(want["inputs"]), " "))
			for input, hash := range bundle.Inputs {
				data, err := os.ReadFile(filepath.Join(dir, input))
				check(t, err)
				expect(t, "hash of "+input, hash, fmt.Sprintf("%x", sha256.Sum256(data)))
			}
			if host := filepath.Base(filepath.Dir(filepath.Dir(dir))); strings.Contains(bundle.Code+string(bundle.SourceMap), host) {
				t.Errorf("the bundle has the host's path %s", host)
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, format := range map[string]encoding.Encoding{
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, archive := range []string{"files", "packages", "tsconfig"} {
			t.Run(name+"/"+archive, func(t *testing.T) {
				dir, want := extract(t, archive, func(data []byte) []byte {
					saved, err := format.NewEncoder().String(strings.ReplaceAll(string(data), "\n", "\r\n"))
					check(t, err)
					return []byte(saved)
				})
				expect(t, "result", jstest.Load(t, filepath.Join(dir, "index.ts")).Call(t, "run"), want["result"])
			})
		}
	}
}

func TestOtherEncodingsAreRefusedByName(t *testing.T) {
	cutter, err := charmap.Windows1251.NewEncoder().String("Фреза")
	check(t, err)
	for _, c := range []struct{ file, content, place string }{
		{"lib/tool.ts", "\nexport default \"%s\"", "lib/tool.ts:2:17"},
		{"tool.js", "export default { %s: 1 }", "tool.js:1:18"},
		{"tool.json", `["%s"]`, "tool.json:1:3"},
		{"tool.jsonc", `["%s"]`, "tool.jsonc:1:3"},
		{"tool.txt", "%s", "tool.txt:1:1"},
		{"node_modules/dep/index.js", "export default /%s/", "node_modules/dep/index.js:1:17"},
		// These change no value.
		{"tool.ts", "// %s\nexport default 1 /*! %[1]s */", ""},
		{"node_modules/dep/index.js", "/* %s */ module.exports = 1", ""},
	} {
		dir := archivetest.Files{
			"index.js": `export { default } from "./` + c.file + `"`, c.file: fmt.Sprintf(c.content, cutter),
			"package.json": `{"author": "` + cutter + `"}`, "node_modules/dep/package.json": `{"author": "` + cutter + `"}`,
		}.Write(t, t.TempDir())
		_, err := compile.Build(compile.Request{Dir: dir, Entry: "index.js"})
		if c.place == "" && err != nil || c.place != "" && !strings.HasPrefix(fmt.Sprint(err), c.place+": the text is not UTF-8") {
			t.Errorf("%s: got %v, want the place %q", c.file, err, c.place)
		}
	}
}

func problemsOf(t *testing.T, dir, entry string) pluginsdk.Problems {
	t.Helper()
	_, err := compile.Build(compile.Request{Dir: dir, Entry: entry})
	problems, ok := errors.AsType[pluginsdk.Problems](err)
	if !ok {
		t.Fatalf("got %v, want problems", err)
	}
	return problems
}

// Each file under want/ names an entry, and has its problems.
func TestProblems(t *testing.T) {
	dir, want := extract(t, "problems", asIs)
	for entry, text := range want {
		t.Run(entry, func(t *testing.T) {
			var lines []string
			for _, problem := range problemsOf(t, dir, entry) {
				lines = append(lines, problem.String(), "  "+cmp.Or(problem.Source, "-"))
			}
			expect(t, "problems", "\n"+strings.Join(lines, "\n"), "\n"+text)
		})
	}
}

func TestSizeLimit(t *testing.T) {
	dir, _ := extract(t, "files", asIs)
	path := filepath.Join(dir, "big.js")
	check(t, os.WriteFile(path, []byte(strings.Repeat(" ", resolve.MaxFileSize)), 0o644))
	_, err := compile.Build(compile.Request{Dir: dir, Entry: "big.js"})
	check(t, err)
	check(t, os.Truncate(path, resolve.MaxFileSize+1))
	expect(t, "message", problemsOf(t, dir, "big.js")[0].Message, "cannot read the entry: it is over the limit of 16 MiB")
}
