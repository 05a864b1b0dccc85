package realm_test

import (
	"bytes"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func TestAGoValueShowsAScriptNothing(t *testing.T) {
	type handle struct {
		*bytes.Buffer
		Writes bool
	}
	r, held := realm.New(realm.Hooks{}), &handle{Buffer: bytes.NewBufferString("kept")}
	realm.Must(r.VM.Set("caught", held))
	names, err := r.VM.RunString(`caught.Writes = true; caught.Reset?.(); Reflect.ownKeys(caught).join()`)
	if err != nil || names.String() != "" || held.Writes || held.String() != "kept" {
		t.Errorf("the script saw %v and left %+v, with the error %v", names, *held, err)
	}
	if r.VM.Get("caught").Export() != held {
		t.Error("the script cannot hand it back")
	}
}
