package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/internal/drive"
)

var (
	soakTime = flag.Duration("soak", 5*time.Second, "how long TestSoak runs")
	soakSeed = flag.Uint64("soak.seed", 1, "the seed of TestSoak's choices")
)

type toolCaller interface {
	Call(tool, input string) ([]byte, error)
}

// soak is a server and an MCP process on one data directory.
type soak struct {
	*testing.T
	dir     string
	source  []byte
	server  *drive.Server
	mcp     *drive.MCP
	calls   atomic.Int64
	lost    atomic.Int64
	kills   atomic.Int64
	edits   atomic.Int64
	streams uint64
}

// Calls to "edited" must succeed as well, since a reload may fail none.
var soakHealthy, soakTroubled = []string{"calm", "quiet", "edited", "pooled"}, []string{"killed", "buggy"}

func TestSoak(t *testing.T) {
	s := &soak{T: t, dir: t.TempDir(), source: mustGet(os.ReadFile("../testdata/modules/soak.js"))(t)}
	names := slices.Concat(soakHealthy, soakTroubled, []string{"swamped"})
	for _, name := range names {
		mustDo(t, drive.WritePlugin(s.dir, name, s.source, `{"properties":{"items":{"items":{"type":"array"}}}}`))
	}
	mustDo(t, drive.MakeStateless(s.dir, "pooled"))
	mustDo(t, drive.Enable(s.dir, names...))
	flags := []string{"--tool-timeout=2s", "--memory-limit=96", "--rate-limit=100000000", "--idle-timeout=1s"}
	s.server = mustGet(drive.Serve([]string{"sidecar"}, s.dir, flags...))(t)
	defer func() { mustDo(t, s.server.Stop()) }()
	s.mcp = mustGet(drive.StartMCP([]string{"sidecar"}, s.dir, flags...))(t)
	defer func() { mustDo(t, s.mcp.Stop()) }()

	// The first part grows heaps and pools to their working size.
	s.storm(*soakTime / 5)
	before := s.atRest(names, nil)
	s.storm(*soakTime * 4 / 5)
	after := s.atRest(names, &before)
	s.expectNoCrashes(append([]string{"swamped"}, soakHealthy...))
	t.Logf("%d calls, of which %d to troubled plugins failed; %d kills, %d edits\nbefore: %+v\nafter:  %+v",
		s.calls.Load(), s.lost.Load(), s.kills.Load(), s.edits.Load(), before, after)
}

func (s *soak) storm(span time.Duration) {
	ctx, cancel := context.WithTimeout(s.Context(), span)
	defer cancel()
	var actors sync.WaitGroup
	every := func(pause time.Duration, act func(*rand.Rand)) {
		s.streams++
		random := rand.New(rand.NewPCG(*soakSeed, s.streams))
		actors.Go(func() {
			for ; ctx.Err() == nil && !s.Failed(); time.Sleep(pause) {
				act(random)
			}
		})
	}
	for _, via := range []toolCaller{s.server, s.mcp} {
		for range 4 {
			every(time.Millisecond, func(random *rand.Rand) { s.call(via, random, pick(random, soakHealthy), true) })
		}
		for range 2 {
			every(5*time.Millisecond, func(random *rand.Rand) { s.call(via, random, "killed", false) })
		}
		every(100*time.Millisecond, func(random *rand.Rand) { s.misbehave(via, random) })
	}
	every(200*time.Millisecond, s.sendTooMuch)
	every(300*time.Millisecond, s.leaveEarly)
	every(time.Second, func(*rand.Rand) { s.leaveUnread(ctx, &actors) })
	every(3*time.Second, func(*rand.Rand) { s.backlog() })
	every(300*time.Millisecond, s.kill)
	every(400*time.Millisecond, s.edit)
	every(time.Second, func(*rand.Rand) { s.forgive() })
	actors.Wait()
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// call reports whether the call got its own answer. Any other must be a plain failure, and of a troubled plugin.
func (s *soak) call(via toolCaller, random *rand.Rand, name string, healthy bool) bool {
	token := fmt.Sprint(s.calls.Add(1), strings.Repeat("x", pick(random, []int{0, 0, 0, 100, 20000})))
	result, err := via.Call(drive.Tool(name), fmt.Sprintf(`{"token":%q,"wait":%d}`, token, random.IntN(3)))
	if string(result) == `{"token":"`+token+`"}` {
		return true
	}
	if s.lost.Add(1); healthy || !isPlainFailure(result, err) {
		s.Errorf("%s gave %.200s, %v", name, result, err)
	}
	return false
}

// isPlainFailure includes the refusal of a tool that left the catalog, as a faulted plugin's do.
func isPlainFailure(result []byte, err error) bool {
	return bytes.HasPrefix(result, []byte(`{"ok":false,"error":`)) || err != nil && strings.Contains(strings.ToLower(err.Error()), "unknown tool")
}

func (s *soak) misbehave(via toolCaller, random *rand.Rand) {
	misdeed := pick(random, []string{"spin", "hang", "fail", "swell", "recurse", "flood", "reject"})
	if result, err := via.Call(drive.Tool("buggy"), fmt.Sprintf(`{"misdeed":%q}`, misdeed)); !isPlainFailure(result, err) {
		s.Errorf("%s gave %.200s, %v", misdeed, result, err)
	}
}

func (s *soak) kill(random *rand.Rand) {
	for _, pid := range drive.Descendants(pick(random, []int{s.server.PID(), s.mcp.PID()})) {
		if arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); bytes.Contains(arguments, []byte(drive.ID("killed"))) && syscall.Kill(pid, syscall.SIGKILL) == nil {
			s.kills.Add(1)
		}
	}
}

// edit saves as editors do, in one step. Every third version does not compile.
func (s *soak) edit(*rand.Rand) {
	edit := s.edits.Add(1)
	source := bytes.Replace(s.source, []byte("no stock"), fmt.Append(nil, "edit ", edit), 1)
	if edit%3 == 0 {
		source = source[:len(source)/2]
	}
	draft := filepath.Join(s.dir, "draft")
	if os.WriteFile(draft, source, 0o644) != nil || os.Rename(draft, filepath.Join(s.dir, "plugins", drive.ID("edited"), "index.js")) != nil {
		s.Error("cannot save an edit")
	}
}

func (s *soak) forgive() {
	for _, name := range soakTroubled {
		if _, err := s.server.Request(http.MethodPut, "/api/ai/extensions/plugins/"+drive.ID(name), []byte(`{"enabled":true}`)); err != nil {
			s.Error(err)
		}
	}
}

type restingState struct {
	Server, MCP drive.Usage
	Goroutines  int
}

// atRest waits until each plugin has one worker in each host, and nothing has grown since an earlier rest.
func (s *soak) atRest(names []string, earlier *restingState) (state restingState) {
	random := rand.New(rand.NewPCG(*soakSeed, 0))
	flat := func(now, then drive.Usage) bool {
		return now.Descriptors <= then.Descriptors+8 && now.MemoryMB <= 1.25*then.MemoryMB+32
	}
	for deadline := time.Now().Add(time.Minute); !s.Failed(); {
		s.forgive()
		answering := true
		for _, name := range names {
			answering = s.call(s.server, random, name, false) && s.call(s.mcp, random, name, false) && answering
		}
		time.Sleep(300 * time.Millisecond)
		state = restingState{Server: s.server.Usage(), MCP: s.mcp.Usage()}
		_, goroutines, _ := bytes.Cut(mustGet(s.server.Request(http.MethodGet, "/metrics", nil))(s.T), []byte("\ngo_goroutines "))
		mustGet(fmt.Sscan(string(goroutines), &state.Goroutines))(s.T)
		if answering && state.Server.Processes == len(names)+1 && state.MCP.Processes == len(names)+1 &&
			(earlier == nil || flat(state.Server, earlier.Server) && flat(state.MCP, earlier.MCP) && state.Goroutines <= earlier.Goroutines+8) {
			return state
		}
		if time.Now().After(deadline) {
			s.Errorf("no rest: %+v, and earlier %+v", state, earlier)
		}
	}
	s.Fatalf("the server's log ends:\n%s", s.server.Log())
	return state
}

func TestWorkersDieWithTheHost(t *testing.T) {
	dir := t.TempDir()
	mustDo(t, drive.WritePlugin(dir, "buggy", mustGet(os.ReadFile("../testdata/modules/soak.js"))(t), `{"type":"object"}`))
	mustDo(t, drive.Enable(dir, "buggy"))
	server := mustGet(drive.Serve([]string{"sidecar"}, dir, "--tool-timeout=10m"))(t)
	defer func() { _ = server.Stop() }()
	mustGet(server.Call(drive.Tool("buggy"), "{}"))(t)
	idle := server.Usage().CPU
	go func() { _, _ = server.Call(drive.Tool("buggy"), `{"misdeed":"spin"}`) }()
	waitUntil(t, "the worker spins", func() bool { return server.Usage().CPU > idle+100*time.Millisecond })
	workers := drive.Descendants(server.PID())
	mustDo(t, syscall.Kill(server.PID(), syscall.SIGKILL))
	waitUntil(t, "the worker is gone", func() bool {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", workers[0]))
		return err != nil || bytes.Contains(status, []byte("(zombie)"))
	})
}
