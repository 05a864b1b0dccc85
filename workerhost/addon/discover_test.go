package addon

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func greet(t *testing.T, r *Registry) {
	t.Helper()
	answer, err := r.RunCommand(t.Context(), enable(t, r, "hello"), "greet", map[string]string{"to": "Åse"})
	if string(answer.Result) != `{"greeting":"Hello, Åse!"}` {
		t.Errorf("got %s, %v", answer.Result, err)
	}
}

func TestExamples(t *testing.T) {
	for program, example := range map[string]string{"python3": "python/aamio_hello", "php": "php", "node": "node"} {
		t.Run(program, func(t *testing.T) {
			need(t, program)
			r := open(t, Config{}, copyOf(t, "examples/"+example))
			shadows := t.TempDir()
			for _, file := range []string{"aamio_hello/__init__.py", "json.py", "os.py", "site.py", "runpy.py", "linecache.py", "process.php", "process.mjs"} {
				write(t, filepath.Join(shadows, file), "raise SystemExit(9)")
			}
			t.Chdir(shadows)
			greet(t, r)
			a := find(t, r, "hello")
			_, err := r.RunCommand(t.Context(), a, "sign", map[string]string{"guest": "Ola"})
			check(t, err)
			if answer, err := r.CallTool(t.Context(), a, a.Manifest.Tools[1], []byte(`{"guest":"Kari"}`)); string(answer.Result) != `{"guests":["Ola","Kari"]}` {
				t.Errorf("got %s, %v", answer.Result, err)
			}
		})
	}
}

func TestPythonEntryPoints(t *testing.T) {
	need(t, "python3")
	venv := t.TempDir()
	check(t, exec.Command("python3", "-m", "venv", "--without-pip", venv).Run())
	t.Setenv("VIRTUAL_ENV", venv)
	sites, _ := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages"))
	for _, layout := range []string{"installed", "pth", "editable"} {
		t.Run(layout, func(t *testing.T) {
			site, checkout := sites[0], copyOf(t, "examples/python")
			t.Cleanup(func() { check(t, os.RemoveAll(site)) })
			metadata := filepath.Join(site, "aamio_hello-1.0.0.dist-info")
			write(t, filepath.Join(metadata, "entry_points.txt"), "[console_scripts]\r\nother = other:main\r\n\r\n[aamio.addons]\r\nhello = aamio_hello.process:x\r\nold=aamio_old\r\n")
			write(t, filepath.Join(site, "aamio_old.py"), "")
			switch layout {
			case "installed":
				check(t, os.CopyFS(site, os.DirFS(checkout)))
			case "pth":
				write(t, filepath.Join(site, "hello.pth"), checkout)
			case "editable":
				write(t, filepath.Join(metadata, "direct_url.json"), `{"url":"file://`+checkout+`","dir_info":{"editable":true}}`)
			}
			ran := filepath.Join(t.TempDir(), "ran")
			write(t, filepath.Join(site, "hook.pth"), "import os; os.makedirs('"+ran+"', exist_ok=True)")
			write(t, filepath.Join(site, "sitecustomize.py"), read(t, filepath.Join(site, "hook.pth")))

			r := open(t, Config{})
			listed, err := r.List()
			check(t, err)
			if len(listed) != 2 || listed[0].Package != "aamio_hello" || listed[0].State != Disabled || listed[1].Name != "old" || listed[1].Contract != 1 {
				t.Fatalf("listed %s", encode(listed))
			}
			if _, err := os.Stat(ran); err == nil {
				t.Error("listing ran installed code")
			}
			greet(t, r)
		})
	}
}

func TestPythonPackageByName(t *testing.T) {
	need(t, "python3")
	t.Setenv("PYTHONPATH", copyOf(t, "examples/python"))
	greet(t, open(t, Config{}, " aamio_hello ", ""))
}

func TestComposer(t *testing.T) {
	need(t, "php")
	project := t.TempDir()
	dir := filepath.Join(project, "vendor", "example", "aamio-hello")
	check(t, os.CopyFS(dir, os.DirFS("examples/php")))
	replace(t, filepath.Join(dir, "process.php"), "function sign(", "require 'helper.php';\necho $undefined;\nfunction sign(")
	write(t, filepath.Join(dir, "helper.php"), "<?php")
	write(t, filepath.Join(project, "helper.php"), "<?php exit(9);")
	packages := `[{"name":"a/library","type":"library","extra":[]},` + read(t, filepath.Join(dir, "composer.json")) + `]`
	t.Chdir(project)
	for _, installed := range []string{packages, `{"packages":` + packages + `}`} {
		write(t, "vendor/composer/installed.json", installed)
		r := open(t, Config{})
		greet(t, r)
		if pkg := find(t, r, "hello").Package; pkg != "example/aamio-hello" {
			t.Errorf("package = %s", pkg)
		}
	}
}

func TestFirstProcessThatCanRun(t *testing.T) {
	r, a := openLab(t, Config{})
	manifest := filepath.Join(a.Dir, manifestFile)
	replace(t, manifest, `{ "command"`, `{ "ruby": 1, "python": "absent_module", "node": "absent.js", "command"`)
	if runtime := enable(t, r, "lab").Runtime(); runtime != commandRuntime {
		t.Errorf("runtime = %s", runtime)
	}
	replace(t, manifest, `"sh"`, `"absent-program"`)
	wantReason(t, find(t, r, "lab").Refusal(), "addon_broken", "absent-program")
}

func TestNoInterpreterStartsWithoutCause(t *testing.T) {
	r, a := openLab(t, Config{})
	bin := t.TempDir()
	write(t, filepath.Join(bin, "python3"), "#!/bin/sh\n: >\"$0.ran\"")
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for dataDir, want := range map[string]int{t.TempDir(): 0, r.config.DataDir: 1} {
		chosen, err := open(t, Config{DataDir: dataDir}, a.Dir, "aamio_hello").Chosen()
		if err != nil || len(chosen) != want || isFile(filepath.Join(bin, "python3.ran")) {
			t.Errorf("%d of %d chosen, or Python was started: %v", len(chosen), want, err)
		}
	}
}

func TestNodeMayExitStraightAfterALargeAnswer(t *testing.T) {
	need(t, "node")
	dir := copyOf(t, "examples/node")
	write(t, filepath.Join(dir, "process.mjs"), read(t, filepath.Join(dir, "process.mjs"))+"process.exit();")
	r, name := open(t, Config{}, dir), strings.Repeat("x", 900_000)
	answer, err := r.RunCommand(t.Context(), enable(t, r, "hello"), "greet", map[string]string{"to": name})
	if !strings.Contains(string(answer.Result), name) {
		t.Errorf("got %d bytes: %v", len(answer.Result), err)
	}
}

func TestAnUnreadableNameIsExplained(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, manifestFile), `{"name": "hello",}`)
	_, err := open(t, Config{}, dir).Enable(t.Context(), "hello")
	wantReason(t, err, UnknownAddon, "no comma before a closing bracket")
}
