package audit

import (
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost"
)

func TestAFloodOfRequestsPushesOutNoEvent(t *testing.T) {
	log := Open(t.TempDir(), slog.New(slog.DiscardHandler))
	log.uses.fileSize, log.events.fileSize = 1<<10, 1<<10
	log.Record(Event{Action: Grant, Subject: "com.example.shop"})
	for range 2 * olderFiles {
		for range 20 {
			log.Access(workerhost.AccessUse{Plugin: "com.example.shop", Tool: "get", Origin: "https://erp.invalid", Method: "POST", Failure: "READ_ONLY"})
		}
		log.Flush()
	}
	for path, want := range map[string]string{log.events.path(0): `"event":"grant"`, log.uses.path(olderFiles): `"method":"POST","failure":"READ_ONLY"}`} {
		if text, err := os.ReadFile(path); !strings.Contains(string(text), want) {
			t.Errorf("want %s in %s: %v\n%s", want, path, err, text)
		}
	}
}
