package token

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/pluginhost/pluginhost/assistant/policy"
)

const storedSecret = "scb_4IJLJMXKQGZKXTSWSBCFVLFNMH"

func TestAStoredScopeIsReadWholeOrNotAtAll(t *testing.T) {
	sample, err := os.ReadFile("../../testdata/stored/scoped-token/bridge-tokens.json")
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) { // its clock stands before the token expires
		check := func(content string) (Info, error) {
			store := New(t.TempDir())
			if err := os.WriteFile(store.path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			create(t, store, "another", 1)
			return store.Check(storedSecret)
		}
		if info, err := check(string(sample)); err != nil || info.Writes != AskForWrites || !slices.Equal(info.Tools, policy.Selection{"plugin_com_example_*", "addon_guests_list"}) {
			t.Error(info, err)
		}
		for _, change := range [][2]string{{"writes=ask", "writes=always"}, {"writes=", "hours="}, {"%2A", "%"}} {
			if info, err := check(strings.Replace(string(sample), change[0], change[1], 1)); !errors.Is(err, ErrUnknown) {
				t.Error(change, info, err)
			}
		}
	})
}

func TestASidecarThatKnowsNoScopesFindsNoHashForAScopedToken(t *testing.T) {
	store := New(t.TempDir())
	_, secret, err := store.Create("", 1, Scope{Tools: policy.Selection{"a"}})
	if content, _ := os.ReadFile(store.path); err != nil || strings.Contains(string(content), `"`+hash(secret)+`"`) {
		t.Errorf("%v: %s", err, content)
	}
}
