package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pluginhost/pluginhost/internal/drive"
)

func TestPluginDevServesTheRoutesOfServe(t *testing.T) {
	command := exec.CommandContext(t.Context(), "sidecar", "plugin", "dev", "../pluginsdk/examples/com.example.bolt-circle", "--listen=127.0.0.1:0", "--data-dir", t.TempDir())
	command.Env = append(os.Environ(), "SIDECAR_TOKEN="+drive.Token)
	log := bufio.NewReader(mustGet(command.StderrPipe())(t))
	mustDo(t, command.Start())
	address := regexp.MustCompile(`127\.0\.0\.1:(\d+)`).FindStringSubmatch(mustGet(log.ReadString('\n'))(t))
	client := drive.NewClient(mustGet(strconv.Atoi(address[1]))(t))
	waitUntil(t, "the tool is served", func() bool { return strings.Contains(string(mustGet(client.List())(t)), "bolt_circle") })
	if made := string(mustGet(client.Request(http.MethodPost, "/api/ai/bridge/tokens", nil))(t)); !strings.Contains(made, `"token":"scb_`) {
		t.Errorf("got %s", made)
	}
	mustDo(t, command.Process.Signal(syscall.SIGTERM))
	mustDo(t, command.Wait())
}
