package realm_test

import (
	_ "embed"
	"slices"
	"testing"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

//go:embed testdata/gate.js
var gate string

// A call that wakes an older one must get its own deadline back afterwards.
func TestEachReactionNamesItsOwner(t *testing.T) {
	var resumed []any
	r := realm.New(realm.Hooks{Resumed: func(owner any) { resumed = append(resumed, owner) }})
	_, err := r.VM.RunString(gate)
	realm.Must(err)
	owners := []any{"waits", "opens"}
	for _, owner := range owners {
		r.SetOwner(owner)
		function, _ := goja.AssertFunction(r.VM.Get(owner.(string)))
		_, err := function(goja.Undefined())
		realm.Must(err)
	}
	if !slices.Equal(resumed, owners) {
		t.Errorf("got %v, want %v", resumed, owners)
	}
}
