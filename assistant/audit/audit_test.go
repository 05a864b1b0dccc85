package audit

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

var (
	silent = slog.New(slog.DiscardHandler)
	reader = &catalog.Tool{Name: "plugin_a_b_look", Kind: pluginsdk.Read, Origin: catalog.Plugin, Owner: "a.b"}
	writer = &catalog.Tool{Name: "plugin_a_b_save", Kind: pluginsdk.Write, Origin: catalog.Plugin, Owner: "a.b", Digest: "d1"}
	noon   = time.Date(2026, 3, 1, 12, 0, 0, 250e6, time.UTC)
)

func call(tool *catalog.Tool, outcome catalog.Outcome) catalog.Record {
	return catalog.Record{Tool: tool.Identity(), Interface: "http", Who: "owner", Outcome: outcome, Began: noon, Duration: 1500 * time.Microsecond}
}

// linesOf returns the lines of the files that match pattern, and fails on one that is not JSON.
func linesOf(t *testing.T, stateDir, pattern string) (lines []string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(stateDir, "audit", pattern))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(content) {
			if !json.Valid(line) {
				t.Fatalf("%s holds %q", path, line)
			}
			lines = append(lines, strings.TrimSpace(string(line)))
		}
	}
	return lines
}

func TestLinesAreWrittenWithoutAFlush(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(*testing.T) {
		log := Open(dir, silent)
		approved := call(writer, catalog.OK)
		approved.Approved = true
		log.Call(call(reader, catalog.Timeout))
		log.Call(approved)
		log.Call(call(writer, catalog.Rejected))
		log.Record(Event{Action: Enable, Kind: "addon", Subject: "notes", Interface: "cli", Who: "ada", Detail: "1.0.0"})
		time.Sleep(2 * batchDelay)
	})
	const head = `{"v":1,"time":"2026-03-01T12:00:00.25Z","event":"call","interface":"http","who":"owner","kind":"plugin","subject":"a.b","tool":`
	for pattern, want := range map[string][]string{
		"calls.jsonl": {head + `"plugin_a_b_look","outcome":"timeout","durationMs":1.5}`},
		"events.jsonl": {
			head + `"plugin_a_b_save","approval":"approved","digest":"d1","outcome":"ok","durationMs":1.5}`,
			head + `"plugin_a_b_save","approval":"rejected","outcome":"rejected","durationMs":1.5}`,
			`{"v":1,"time":"2000-01-01T00:00:00Z","event":"enable","interface":"cli","who":"ada","kind":"addon","subject":"notes","detail":"1.0.0"}`,
		},
	} {
		if got, want := strings.Join(linesOf(t, dir, pattern), "\n"), strings.Join(want, "\n"); got != want {
			t.Errorf("%s holds\n%s\nwant\n%s", pattern, got, want)
		}
	}
}

func TestFollowRecordsCodeThatChangedOnDisk(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		log, tools, edited := Open(dir, silent), catalog.New(nil), *writer
		edited.Digest = "d2"
		tools.Set(catalog.Plugin, []*catalog.Tool{writer})
		go log.Follow(t.Context(), tools)
		for _, next := range [][]*catalog.Tool{{&edited}, nil} {
			synctest.Wait()
			tools.Set(catalog.Plugin, next)
		}
		synctest.Wait()
	})
	lines := linesOf(t, dir, "events.jsonl")
	if len(lines) != 2 || !strings.HasSuffix(lines[0], `"load","kind":"plugin","subject":"a.b","detail":"d2"}`) || !strings.HasSuffix(lines[1], `"unload","kind":"plugin","subject":"a.b"}`) {
		t.Errorf("events: %q", lines)
	}
}

func TestSharedFilesRotateWithoutLoss(t *testing.T) {
	const logs, each = 4, 150
	dir := t.TempDir()
	var group sync.WaitGroup
	for n := range logs {
		group.Go(func() {
			log := Open(dir, silent)
			log.calls.fileSize = 40 << 10
			for i := range each {
				record := call(reader, catalog.OK)
				record.Who = strconv.Itoa(n*each + i)
				if log.Call(record); i%10 == 9 {
					log.Flush()
				}
			}
		})
	}
	group.Wait()
	distinct := map[string]bool{}
	for _, line := range linesOf(t, dir, "calls*.jsonl") {
		distinct[line] = true
	}
	if len(distinct) != logs*each || len(linesOf(t, dir, "calls.2.jsonl")) == 0 {
		t.Errorf("%d distinct lines of %d, or no rotation", len(distinct), logs*each)
	}
}

func TestAFloodOfCallsIsBoundedAndSparesEvents(t *testing.T) {
	dir := t.TempDir()
	log := Open(dir, silent)
	log.calls.fileSize = 4 << 10
	log.Record(Event{Action: Install, Subject: "a.b"})
	for i := range 1000 {
		if log.Call(call(reader, catalog.OK)); i%10 == 9 {
			log.Flush()
		}
	}
	if size := len(strings.Join(linesOf(t, dir, "calls*.jsonl"), "\n")); size > (olderFiles+1)*4<<10 {
		t.Errorf("the calls take %d bytes", size)
	}
	if events := linesOf(t, dir, "events*.jsonl"); len(events) != 1 {
		t.Errorf("events: %q", events)
	}
}

func TestAFullDiskWarnsOnceAndLeavesAMark(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no /dev/full")
	}
	dir := t.TempDir()
	var warnings bytes.Buffer
	log := Open(dir, slog.New(slog.NewTextHandler(&warnings, nil)))
	_ = os.Mkdir(filepath.Join(dir, "audit"), 0o700)
	if err := os.Symlink("/dev/full", log.calls.path(0)); err != nil {
		t.Fatal(err)
	}
	for range 3 {
		log.Call(call(reader, catalog.OK))
		log.Flush()
	}
	_ = os.Remove(log.calls.path(0))
	log.Call(call(reader, catalog.OK))
	log.Flush()
	lines := linesOf(t, dir, "calls.jsonl")
	if len(lines) != 2 || !strings.HasSuffix(lines[0], `"event":"gap","lines":3}`) || log.Lost() != 3 || strings.Count(warnings.String(), "no space") != 1 {
		t.Errorf("lines %q, lost %d, warnings %s", lines, log.Lost(), &warnings)
	}
}

func TestAStuckDiskDoesNotBlockCalls(t *testing.T) {
	dir := t.TempDir()
	log := Open(dir, silent)
	log.flushing.Lock()
	for range maxQueued + 5 {
		log.Call(call(reader, catalog.OK))
	}
	log.flushing.Unlock()
	log.Flush()
	if lines := linesOf(t, dir, "calls.jsonl"); len(lines) != maxQueued+1 || !strings.HasSuffix(lines[0], `"lines":5}`) {
		t.Errorf("%d lines, the first %s", len(lines), lines[0])
	}
}

func TestHalfALineIsClosed(t *testing.T) {
	log := Open(t.TempDir(), silent)
	if err := log.events.append([]byte(`{"v":1,"ti`)); err != nil {
		t.Fatal(err)
	}
	log.Record(Event{Action: Fault})
	log.Flush()
	content, _ := os.ReadFile(log.events.path(0))
	if _, next, _ := bytes.Cut(content, []byte("\n")); !json.Valid(next) {
		t.Errorf("the file holds %q", content)
	}
}

func TestAnyTextStaysOneInertLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		detail := rapid.StringN(0, 100, -1).Draw(t, "detail")
		line := strings.TrimSuffix(string(appendEvent(nil, noon, Event{Action: Crash, Detail: detail})), "\n")
		var read struct{ Detail string }
		if err := json.Unmarshal([]byte(line), &read); err != nil || read.Detail != detail || plaintext.Line(line) != line {
			t.Fatalf("%q gave %q (%v)", detail, line, err)
		}
	})
}

// BenchmarkCall includes the encoding and the write, which callers do not wait for.
func BenchmarkCall(b *testing.B) {
	log, record := Open(b.TempDir(), silent), call(reader, catalog.OK)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if log.Call(record); i%2000 == 0 {
			log.Flush()
		}
	}
	log.Flush()
}
