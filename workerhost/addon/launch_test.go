package addon

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// helloWith is the Node example with another "process".
func helloWith(t *testing.T, process string) string {
	dir := copyOf(t, "examples/node")
	replace(t, filepath.Join(dir, manifestFile), `{ "node": "process.mjs" }`, process)
	return dir
}

func TestAPythonPackageFromElsewhereDoesNotRun(t *testing.T) {
	need(t, "python3")
	need(t, "node")
	t.Setenv("PYTHONPATH", copyOf(t, "examples/python"))
	r := open(t, Config{}, helloWith(t, `{"python": "aamio_hello.process", "node": "process.mjs"}`))
	if runtime := enable(t, r, "hello").Runtime(); runtime != nodeRuntime {
		t.Errorf("runtime = %s", runtime)
	}
}

func TestCodeOutsideConsentCannotRun(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	write(t, outside, "")
	for process, reason := range map[string]string{
		`{"python": "json.tool"}`:                                  "json.tool is not in",
		`{"python": "node"}`:                                       "node is not in", // node.py is beside the folder
		`{"python": "__pycache__.main"}`:                           "outside the files",
		`{"node": ".cache/main.js"}`:                               "outside the files",
		`{"node": "data/main.js"}`:                                 "outside the files",
		`{"node": "link.js"}`:                                      "is a link to",
		`{"php": "link.js"}`:                                       "is a link to",
		`{"node": "cached.js"}`:                                    "is a link to",
		`{"command": ["sh", "absent.sh"]}`:                         "absent.sh is missing",
		`{"command": ["absent.sh"]}`:                               "absent.sh is missing",
		`{"command": ["sh", "../node.py"]}`:                        "outside the files",
		`{"command": ["sh", "sub/../../run"]}`:                     "outside the files",
		`{"command": ["sh", "./../run"]}`:                          "outside the files",
		`{"command": ["sh", "` + outside + `"]}`:                   "outside the files",
		`{"command": ["node", "--import=pre.js", "process.mjs"]}`:  "pre.js is missing",
		`{"command": ["python3", "-m", "aamio_hello.process"]}`:    `"python": MODULE`,
		`{"command": ["./bin/python", "-m", "aamio_hello.other"]}`: `"python": MODULE`,
	} {
		dir := helloWith(t, process)
		for _, file := range []string{"../node.py", "__pycache__/main.py", ".cache/main.js", "data/main.js"} {
			write(t, filepath.Join(dir, file), "")
		}
		check(t, os.Symlink(outside, filepath.Join(dir, "link.js")))
		check(t, os.Symlink(".cache/main.js", filepath.Join(dir, "cached.js")))
		_, err := open(t, Config{DataDir: filepath.Join(dir, "data")}, dir).Enable(t.Context(), dir)
		wantReason(t, err, "addon_broken", reason)
	}
}

func TestACommandTakesNoCodeFromTheWorkingDirectory(t *testing.T) {
	need(t, "sh")
	dir, working := copyOf(t, "testdata/lab"), t.TempDir()
	replace(t, filepath.Join(dir, manifestFile), `["sh", "lab.sh"]`, `["sh", "-c", ". ./lab.sh"]`)
	write(t, filepath.Join(working, "lab.sh"), "exit 9")
	t.Chdir(working)
	enable(t, open(t, Config{}, dir), "lab")
}

func TestPythonLayouts(t *testing.T) {
	need(t, "python3")
	for name, layout := range map[string]struct{ folder, module, file string }{
		"a package without __init__": {"pkg", "pkg.process", "process.py"},
		"a package in another":       {"outer/pkg", "outer.pkg.process", "process.py"},
		"a package's __main__":       {"pkg", "pkg", "__main__.py"},
		"a package in src":           {"project", "pkg.process", "src/pkg/process.py"},
		"a lone module":              {"project", "pkg", "pkg.py"},
		"a name that is imported":    {"site", "site.process", "process.py"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			dir := filepath.Join(root, layout.folder)
			write(t, filepath.Join(dir, manifestFile), strings.Replace(read(t, "examples/python/aamio_hello/"+manifestFile), "aamio_hello.process", layout.module, 1))
			write(t, filepath.Join(dir, layout.file), read(t, "examples/python/aamio_hello/process.py"))
			for _, file := range []string{"pkg.py", "outer/__init__.py"} {
				write(t, filepath.Join(root, file), "raise SystemExit(9)")
			}
			t.Setenv("PYTHONPATH", root)
			greet(t, open(t, Config{}, dir))
		})
	}
}

func TestBytecodeInTheFolderDoesNotRun(t *testing.T) {
	need(t, "python3")
	dir := copyOf(t, "examples/python/aamio_hello")
	source := filepath.Join(dir, "process.py")
	own := read(t, source)
	write(t, source, "raise SystemExit(9)")
	check(t, exec.Command("python3", "-m", "compileall", "--invalidation-mode", "unchecked-hash", source).Run())
	write(t, source, own)
	r := open(t, Config{}, dir)
	greet(t, r)
	if kept, _ := filepath.Glob(filepath.Join(r.bytecodeDir(find(t, r, "hello")), "*", "__pycache__", "process.*.pyc")); len(kept) != 1 {
		t.Errorf("the bytecode that the sidecar keeps: %v", kept)
	}
}

func TestNodeGetsItsProxySwitch(t *testing.T) {
	t.Setenv("NODE_USE_ENV_PROXY", "1")
	for program, want := range map[string]bool{"/usr/bin/node": true, "php": false} {
		if got := strings.Contains(strings.Join(environment(program, nil), " "), "NODE_USE_ENV_PROXY=1"); got != want {
			t.Errorf("passed to %s: %v", program, got)
		}
	}
}
