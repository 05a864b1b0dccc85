//go:build unix

package tether_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/tether"
)

const parentVariable = "TETHER_TEST_PARENT"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestChildEndsWithAKilledParent(t *testing.T) {
	if os.Getenv(parentVariable) != "" {
		child := exec.Command("sleep", "60")
		child.Stdout, child.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setpgid: true}
		must(t, child.Start())
		var tie tether.Tether
		defer tie.Release()
		must(t, tie.Tie(child.Process.Pid))
		_, _ = os.Stdout.WriteString("tied\n")
		_ = child.Wait()
		return
	}
	output, theirs, err := os.Pipe()
	must(t, err)
	defer output.Close()
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.Stdout = append(os.Environ(), parentVariable+"=1"), theirs
	must(t, parent.Start())
	must(t, theirs.Close())
	must(t, output.SetReadDeadline(time.Now().Add(30*time.Second)))
	if line, err := bufio.NewReader(output).ReadString('\n'); line != "tied\n" {
		t.Fatalf("the parent said %q, %v", line, err)
	}
	must(t, parent.Process.Kill())
	_ = parent.Wait()
	_, err = io.ReadAll(output) // it ends when the child's copy closes too
	must(t, err)
}
