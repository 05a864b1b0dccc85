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
	r := open(t, Config{}, " aamio_hello ", "")
	greet(t, r)
	wantEnabled(t, open(t, Config{DataDir: r.config.DataDir}), "aamio_hello")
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

func wantEnabled(t *testing.T, r *Registry, pkg string) {
	t.Helper()
	if chosen, err := r.Chosen(); len(chosen) != 1 || chosen[0].State != Enabled || chosen[0].Package != pkg {
		t.Errorf("%s must be enabled: %s, %v", pkg, encode(chosen), err)
	}
}

func TestComposerVendorDir(t *testing.T) {
	example := copyOf(t, "examples/php")
	for settings, vendor := range map[string]string{
		"project/composer.json": "project/lib/deps", "home/config.json": "project/lib/deps", "home/composer.json": "home/lib/deps",
	} {
		root, r := t.TempDir(), open(t, Config{})
		t.Setenv("COMPOSER_HOME", filepath.Join(root, "home"))
		write(t, filepath.Join(root, settings), "\uFEFF"+`{"config": {"vendor-dir": "lib/deps/"}}`)
		dir := filepath.Join(root, vendor, "example", "aamio-hello")
		check(t, os.CopyFS(dir, os.DirFS(example)))
		write(t, filepath.Join(root, vendor, "composer", "installed.json"), "["+read(t, filepath.Join(dir, "composer.json"))+"]")
		check(t, os.MkdirAll(filepath.Join(root, "project"), 0o755))
		t.Chdir(filepath.Join(root, "project"))
		if found := find(t, r, "hello"); found.Dir != dir {
			t.Errorf("%s: found in %s", settings, found.Dir)
		}
	}
}

func npmPackage(t *testing.T) string {
	need(t, "node")
	dir := copyOf(t, "examples/node")
	write(t, filepath.Join(dir, "package.json"), `{"aamioAddon": "./meta/addon.json"}`)
	write(t, filepath.Join(dir, "meta", "addon.json"), read(t, filepath.Join(dir, manifestFile)))
	check(t, os.Remove(filepath.Join(dir, manifestFile)))
	return dir
}

func TestNPM(t *testing.T) {
	example := npmPackage(t)
	for _, place := range []string{".", "$AAMIO_HOME/addon-packages/npm", "$npm_config_prefix/lib"} {
		r := open(t, Config{})
		t.Chdir(t.TempDir())
		project := os.ExpandEnv(place)
		check(t, os.CopyFS(filepath.Join(project, "node_modules", "@example", "hello"), os.DirFS(example)))
		write(t, filepath.Join(project, "node_modules", "library", "package.json"), "{}")
		if !strings.HasSuffix(place, "lib") {
			write(t, filepath.Join(project, "package.json"), `{"dependencies": {"@example/hello": "1", "library": "1", "absent": "1"}}`)
			check(t, os.CopyFS(filepath.Join(project, "node_modules", "brought-along"), os.DirFS(example)))
		}
		if listed, err := r.List(); len(listed) != 1 || listed[0].Source != "npm" || listed[0].State != Disabled {
			t.Fatalf("%s: listed %s, %v", place, encode(listed), err)
		}
		enable(t, r, "hello")
		t.Chdir(t.TempDir())
		wantEnabled(t, open(t, Config{DataDir: r.config.DataDir}), "npm:@example/hello")
	}
}

func TestAnotherProjectsCopyNeedsItsOwnConsent(t *testing.T) {
	example, dataDir := npmPackage(t), t.TempDir()
	enter := func() (*Registry, string) {
		project := t.TempDir()
		dir := filepath.Join(project, "node_modules", "hello")
		check(t, os.CopyFS(dir, os.DirFS(example)))
		t.Chdir(project)
		return open(t, Config{DataDir: dataDir}), dir
	}
	r, first := enter()
	enable(t, r, "hello")
	r, second := enter()
	if dir := find(t, r, "hello").Dir; dir != first {
		t.Errorf("the copy in %s would run", dir)
	}
	if dir := enable(t, r, "hello").Dir; dir != second {
		t.Errorf("enabled the copy in %s", dir)
	}
	check(t, os.RemoveAll(second))
	r, _ = enter()
	wantReason(t, find(t, r, "hello").Refusal(), "addon_changed", "it was enabled in "+second)
}

func TestNPMManifestMustBeInThePackage(t *testing.T) {
	for path, reason := range map[string]string{"../addon.json": "outside the files", "absent.json": "absent.json, which is missing"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "package.json"), `{"aamioAddon": "`+path+`"}`)
		wantReason(t, find(t, open(t, Config{}, dir), dir).Refusal(), "addon_broken", reason)
	}
}

func TestStoredConsentWithAFolder(t *testing.T) {
	r := open(t, Config{DataDir: copyOf(t, "../../testdata/stored/addon-dir")})
	chosen, err := r.readChoices()
	if agreed := chosen.Consent["npm:aamio-hello"]; agreed.Name != "hello" || agreed.Dir != "/srv/shop/node_modules/aamio-hello" {
		t.Errorf("got %+v, %v", chosen, err)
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
