package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

func TestTheReadme(t *testing.T)   { follow(t, "../README.md") }
func TestTheTutorial(t *testing.T) { follow(t, "../docs/writing-plugins.md") }
func TestTheCADPage(t *testing.T)  { follow(t, "../docs/cad.md") }

// follow does what a reader of a page would. A block marked file=NAME is
// saved, and each command of a console block must print the lines below it.
func follow(t *testing.T, path string) {
	if runtime.GOOS == "windows" {
		t.Skip("the page's commands are for a POSIX shell")
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	plate, _ := filepath.Abs("../pluginsdk/examples/com.example.plate")
	work, commands := t.TempDir(), 0
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+) ?([^\n]*)\n(.*?)^```").FindAllStringSubmatch(string(page), -1) {
		language, mark, body := block[1], block[2], block[3]
		if name, ok := strings.CutPrefix(mark, "file="); ok {
			mustDo(t, jsonfile.WriteFile(filepath.Join(work, name), []byte(body), 0o600))
		}
		if language != "console" {
			continue
		}
		for _, step := range strings.Split("\n"+body, "\n$ ")[1:] {
			line, shown, _ := strings.Cut(strings.TrimSuffix(step, "\n"), "\n")
			command := exec.CommandContext(t.Context(), "sh", "-c", line)
			command.Dir, command.Env = work, append(os.Environ(), "PLATE="+plate, "SIDECAR_DATA_DIR="+filepath.Join(work, "data"))
			output, err := command.CombinedOutput()
			want := regexp.MustCompile("(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*") + "$")
			if (err != nil) != (mark == "fails") || shown != "" && !want.Match(output) {
				t.Fatalf("$ %s\n%v\n%s\nthe page shows:\n%s", line, err, output, shown)
			}
			commands++
		}
	}
	if commands == 0 {
		t.Error("the page has no commands")
	}
}

// expectDocumented is "documented TEXT": the last command printed it, and the troubleshooting page quotes it.
func expectDocumented(script *testscript.TestScript, _ bool, arguments []string) {
	for name, text := range map[string]string{
		"the output":         script.ReadFile("stdout") + script.ReadFile("stderr"),
		"troubleshooting.md": script.ReadFile(filepath.Join(script.Getenv("ROOT"), "docs", "troubleshooting.md")),
	} {
		if !strings.Contains(text, arguments[0]) {
			script.Fatalf("%s lacks %q", name, arguments[0])
		}
	}
}
