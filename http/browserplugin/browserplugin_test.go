package browserplugin

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
)

func TestTicketsExpire(t *testing.T) {
	example := archivetest.Read(t, os.DirFS("example")).Zip(t)
	synctest.Test(t, func(t *testing.T) {
		m := Open(t.TempDir(), nil, slog.Default())
		entry, err := m.install(example, catalog.Caller{})
		archivetest.Must(t, errors.Join(err, m.SetEnabled(entry.ID, true, catalog.Caller{})))
		stored, err := m.record(entry.ID)
		archivetest.Must(t, err)
		ticket := stored.ticket(time.Now().Add(ticketLifetime).Unix())
		time.Sleep(ticketLifetime - time.Second)
		_, before := m.redeem(ticket)
		time.Sleep(time.Second)
		if _, after := m.redeem(ticket); !before || after {
			t.Errorf("valid before its end: %v; at its end: %v", before, after)
		}
	})
}

func FuzzParseManifest(f *testing.F) {
	example, err := os.ReadFile("example/manifest.json")
	archivetest.Must(f, err)
	f.Add(example)
	f.Add([]byte("\ufeff" + `{"id":"..","main":"a\\b","dependencies":{"a":">=1 <2 || 3.x"},"configuration":{"properties":{"x":{"type":"string","pattern":"^a+$"}}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		manifest, err := parseManifest(data)
		if err != nil {
			if refusal, ok := errors.AsType[*Refusal](err); !ok || len(refusal.Details) == 0 {
				t.Fatalf("no details in %v", err)
			}
			return
		}
		if filepath.Base(manifest.ID) != manifest.ID || !filepath.IsLocal(manifest.ID) || !filepath.IsLocal("./"+manifest.mainFile()) {
			t.Fatalf("accepted the id %q and main %q", manifest.ID, manifest.Main)
		}
		stored, err := manifest.MarshalJSON()
		archivetest.Must(t, err)
		if again, err := parseManifest(stored); err != nil || string(again.source) != string(stored) {
			t.Fatalf("%s did not survive storage: %v", stored, err)
		}
		_ = manifest.checkConfig(data)
	})
}
