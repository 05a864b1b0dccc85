package audit

import (
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestRecentCallsAreThoseOfEveryWriter(t *testing.T) {
	dir, began := t.TempDir(), time.Now()
	own, other := Open(dir, slog.Default()), Open(dir, slog.Default())
	if calls, err := own.RecentCalls(10); err != nil || len(calls) > 0 {
		t.Fatal(calls, err)
	}
	record := func(log *Log, i int, kind pluginsdk.ToolKind) {
		log.Call(catalog.Record{Tool: catalog.Identity{Name: "t", Kind: kind}, Began: began.Add(time.Duration(i) * time.Second), Duration: time.Duration(i) * time.Millisecond})
	}
	const many = 5000 // more than the tail holds
	for i := range many {
		record(other, i, pluginsdk.Read)
	}
	record(other, many, pluginsdk.Write)
	other.Record(Event{Action: Enable, Detail: `"event":"call"`})
	other.Flush()
	if err := own.calls.rotate(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(own.calls.path(0), []byte(`{"v":1,"event":"call","to`), 0o600); err != nil {
		t.Fatal(err)
	}
	record(own, many+1, pluginsdk.Read)

	calls, err := own.RecentCalls(200)
	if err != nil || len(calls) != 200 {
		t.Fatal(len(calls), err)
	}
	for i, call := range calls {
		if call.DurationMs != float64(many+1-i) {
			t.Fatalf("call %d is %+v", i, call)
		}
	}
}
