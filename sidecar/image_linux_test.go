package main

import (
	"bufio"
	"debug/elf"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/internal/drive"
)

// TestTheImage lays out the Dockerfile's image, and runs it in a chroot as the Kubernetes manifest would.
func TestTheImage(t *testing.T) {
	program := mustGet(exec.LookPath("sidecar"))(t)
	needChroot(t, program)
	erp := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("Authorization") == "open-sesame")
	}))
	defer erp.Close()

	checkout := t.TempDir()
	data := filepath.Join(checkout, "shop")
	mustDo(t, os.CopyFS(filepath.Join(data, "plugins"), os.DirFS("testdata/image")))
	archivetest.Files{
		"plugins/com.example.image/node_modules/units/index.js": `module.exports = "mm"`, "plugins/com.example.image/.env": "", "token": "",
	}.Write(t, data)
	grant := exec.Command(program, "plugin", "grant", "com.example.image", "--data-dir", data, "--host", "erp="+erp.URL, "--secret-file", "key=/secret/erp", "--yes")
	if output, err := grant.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	builder := archivetest.Files{
		"etc/ssl/certs/ca-certificates.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: erp.Certificate().Raw})),
	}.Write(t, t.TempDir())
	sendContext(t, checkout, filepath.Join(builder, "src"))
	mustDo(t, os.Mkdir(filepath.Join(builder, "src/bin"), 0o755))
	mustDo(t, os.Symlink(program, filepath.Join(builder, "src/bin/sidecar")))
	image := buildImage(t, builder, "PLUGINS=shop/plugins")
	for _, secret := range []string{"data/token", "data/plugins/com.example.image/.env"} {
		if _, err := os.Stat(filepath.Join(image.root, secret)); err == nil {
			t.Errorf("the image holds %s", secret)
		}
	}

	// The engine adds /proc and the volumes, and nothing else can be written.
	manifest := string(mustGet(os.ReadFile("../docs/deploy/kubernetes.yaml"))(t))
	archivetest.Files{"secret/token": drive.Token, "secret/erp": "open-sesame\n"}.Write(t, image.root)
	mustDo(t, os.Mkdir(filepath.Join(image.root, "proc"), 0o755))
	setModes(t, image.root, 0o555)
	defer setModes(t, image.root, 0o755)
	for _, volume := range regexp.MustCompile(`mountPath: (\S+) }`).FindAllStringSubmatch(manifest, -1) {
		mustDo(t, os.Chmod(filepath.Join(image.root, volume[1]), 0o755))
	}
	if output, err := image.command(t, "plugin", "check", "/data/plugins/com.example.image").CombinedOutput(); err != nil {
		t.Errorf("plugin check, which needs /tmp: %v: %s", err, output)
	}

	arguments := strings.Split(regexp.MustCompile(`args: \[(.*)]`).FindStringSubmatch(manifest)[1], ", ")
	server := image.command(t, append(arguments, "--listen=127.0.0.1:0")...)
	server.Stderr = t.Output()
	output := mustGet(server.StdoutPipe())(t)
	mustDo(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	var ready struct{ Port int }
	mustDo(t, json.Unmarshal(mustGet(bufio.NewReader(output).ReadBytes('\n'))(t), &ready))
	client := drive.NewClient(ready.Port)
	if got := mustGet(client.Call("plugin_com_example_image_look", "{}"))(t); string(got) != `{"unit":"mm","signedIn":true,"hour":"01"}` {
		t.Errorf("got %s", got)
	}
	for _, probe := range regexp.MustCompile(`httpGet: { path: ([^,]+)`).FindAllStringSubmatch(manifest, -1) {
		mustGet(client.Request(http.MethodGet, probe[1], nil))(t)
	}
}

func needChroot(t *testing.T, program string) {
	binary := mustGet(elf.Open(program))(t)
	defer binary.Close()
	skip := t.Skipf
	if binary.Section(".interp") != nil {
		skip("this build needs a C library, which the image lacks: set CGO_ENABLED=0")
	}
	if os.Getenv("CI") == "true" {
		skip = t.Fatalf
	}
	if output, err := exec.Command("unshare", "--map-user=1", "--pid", "--fork", "--mount-proc", "true").CombinedOutput(); err != nil {
		skip("user namespaces are not allowed here: %v: %s", err, output)
	}
}

// sendContext copies what .dockerignore lets through.
func sendContext(t *testing.T, from, to string) {
	rules := mustGet(os.ReadFile("../.dockerignore"))(t)
	ignored := mustGet(patternmatcher.New(mustGet(ignorefile.ReadAll(strings.NewReader(string(rules))))(t)))(t)
	mustDo(t, fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !mustGet(ignored.MatchesOrParentMatches(name))(t) {
			archivetest.Files{name: string(mustGet(os.ReadFile(filepath.Join(from, name)))(t))}.Write(t, to)
		}
		return err
	}))
}

type image struct {
	root, user              string
	environment, entrypoint []string
}

// buildImage follows the Dockerfile from the point where the program has been built, in builder's /src.
func buildImage(t *testing.T, builder, argument string) *image {
	built := &image{root: t.TempDir()}
	_, steps, _ := strings.Cut(string(mustGet(os.ReadFile("../docs/deploy/Dockerfile"))(t)), "RUN make build\n")
	shell := func(script string, arguments ...string) {
		command := exec.Command("sh", append([]string{"-c", script, "sh"}, arguments...)...)
		command.Dir, command.Env, command.Stderr = filepath.Join(builder, "src"), append(os.Environ(), argument), t.Output()
		mustDo(t, command.Run())
	}
	for line := range strings.Lines(steps) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch words := strings.Fields(rest); instruction {
		case "RUN":
			shell(rest)
		case "COPY":
			shell(`mkdir -p "$(dirname "$2.")" && cp -RH "$1" "$2"`, builder+words[len(words)-2], built.root+words[len(words)-1])
		case "ENV":
			built.environment = append(built.environment, words...)
		case "USER":
			built.user, _, _ = strings.Cut(rest, ":")
		case "ENTRYPOINT":
			mustDo(t, json.Unmarshal([]byte(rest), &built.entrypoint))
		}
	}
	return built
}

// command runs as the image's user, with no privilege. Its processes end with the test.
func (i *image) command(t *testing.T, arguments ...string) *exec.Cmd {
	confinement := []string{"--map-user=" + i.user, "--map-group=" + i.user, "--pid", "--kill-child", "--mount-proc", "--root=" + i.root}
	command := exec.CommandContext(t.Context(), "unshare", append(append(confinement, i.entrypoint...), arguments...)...)
	command.Env = i.environment
	return command
}
