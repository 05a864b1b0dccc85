package schema_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pluginhost/pluginhost/assistant/internal/simplify"
	"github.com/pluginhost/pluginhost/assistant/schema"
)

// Clients check a result against the listed schema, and fail the call if it does not pass.
func TestAListedOutputPassesWhatTheOriginalDoes(t *testing.T) {
	isMistake := func(f schema.Fault) bool { return f.Kind == schema.Unchecked || f.Kind == schema.Ignored }
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 10 {
			source, values := schema.RandomCase(random)
			text, _ := simplify.ListedOutput([]byte(source))
			original, listed, input := schema.ForResult([]byte(source)), schema.ForResult(text), schema.New(simplify.Listed([]byte(source)))
			if faults := slices.Concat(listed.Faults(), input.Faults()); slices.ContainsFunc(faults, isMistake) {
				t.Fatalf("%s is listed with %v", source, faults)
			}
			for _, value := range values {
				if err := listed.Check(t.Context(), []byte(`{"result":`+value+`}`)); err != nil && original.Check(t.Context(), []byte(value)) == nil {
					t.Fatalf("%s\nas %s\non %s: %v", source, text, value, err)
				}
			}
		}
	})
}
