package addon

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func waitUntilGone(t *testing.T, pid string) {
	t.Helper()
	eventually(t, "process "+pid+" is gone", func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestChildrenEndWithTheCall(t *testing.T) {
	r, a := openLab(t, Config{})
	t.Setenv("LAB_SCRIPT", `sleep 600 & echo "{\"result\":$!}"`)
	answer, err := r.CallTool(t.Context(), a, a.Manifest.Tools[1], []byte(`{}`))
	check(t, err)
	waitUntilGone(t, string(answer.Result))

	// Nor does a command leave any, unless it ends normally.
	answer, err = script(t, r, a, `sleep 600 & echo "{\"result\":$!}"; kill -9 $$`)
	check(t, err)
	waitUntilGone(t, string(answer.Result))
	_, err = script(t, r, a, `sleep 600 & echo $! >&2; exit 1`)
	answer, _ = AnswerFor(err)
	waitUntilGone(t, answer.Stderr)

	_, err = script(t, r, a, `timeout 600 sh -c 'echo $$ >&2; head -c 2000000 /dev/zero; sleep 600'`)
	answer, _ = AnswerFor(err)
	waitUntilGone(t, answer.Stderr)
}

func TestACommandMayLeaveAViewer(t *testing.T) {
	for _, starter := range []string{"", "setsid"} {
		r, a := openLab(t, Config{})
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		// The viewer opens its picture only when the call is over. It gives up after half a minute.
		viewer := filepath.Join(dir, "viewer")
		write(t, viewer, `for i in $(seq 600); do test -e $0.go && break; sleep 0.05; done; cat $1 >$0.part; mv $0.part $0.saw`)
		_, err := script(t, r, a, `echo picture >$TMPDIR/p; `+starter+` sh `+viewer+` $TMPDIR/p & sleep 0.1; echo {}`)
		check(t, err)
		r.Close()
		write(t, viewer+".go", "")
		eventually(t, "the viewer has looked", func() bool { return isFile(viewer + ".saw") })
		if saw := read(t, viewer+".saw"); saw != "picture\n" {
			t.Errorf("%s: the viewer saw %q", starter, saw)
		}
	}
}

func TestChildrenEndWithAKilledHost(t *testing.T) {
	if dir := os.Getenv("LAB_DATA_DIR"); dir != "" {
		r := New(Config{DataDir: dir})
		a, err := r.Find("lab")
		check(t, err)
		_, err = r.RunCommand(t.Context(), a, "script", nil)
		t.Fatal("the call ended before its host: ", err)
	}
	r, _ := openLab(t, Config{})
	pids := filepath.Join(t.TempDir(), "pids")
	host := exec.Command(os.Args[0], "-test.run="+t.Name())
	host.Env = append(os.Environ(), "LAB_DATA_DIR="+r.config.DataDir, "TMPDIR="+t.TempDir(), "LAB_SCRIPT=sleep 600 & sleep 0.2; echo $$ $! >"+pids+"; wait")
	check(t, host.Start())
	eventually(t, "the add-on runs", func() bool { return isFile(pids) && read(t, pids) != "" })
	check(t, host.Process.Kill())
	_ = host.Wait()
	for pid := range strings.FieldsSeq(read(t, pids)) {
		waitUntilGone(t, pid)
	}
}

func TestMemoryCapCountsChildren(t *testing.T) {
	r, a := openLab(t, Config{MaxMemory: 32 << 20})
	// Each dd holds its block while it waits for the reader.
	hold := "dd if=/dev/zero bs=20M count=1 | "
	_, err := script(t, r, a, hold+`sleep 0.2; echo '{"result":1}'`)
	check(t, err)
	_, err = script(t, r, a, hold+"sleep 60 & "+hold+"sleep 60")
	wantReason(t, err, Failed, "memory cap of 32 MiB")
}
