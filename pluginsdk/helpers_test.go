package pluginsdk_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestHelpersAgreeWithTypeScript(t *testing.T) {
	type capabilityCase struct {
		Needed  []pluginsdk.Capability `json:"needed"`
		Granted []pluginsdk.Capability `json:"granted"`
		Want    []pluginsdk.Capability `json:"want"`
	}
	var table struct {
		Effective []capabilityCase    `json:"effective"`
		Missing   []capabilityCase    `json:"missing"`
		Keys      []map[string]string `json:"keys"`
	}
	if err := jsonfile.Load("testdata/contract/helpers.cases.json", &table); err != nil {
		t.Fatal(err)
	}
	for _, c := range table.Effective {
		if got := pluginsdk.EffectiveCapabilities(c.Granted); !slices.Equal(got, c.Want) {
			t.Errorf("%v: got %v", c, got)
		}
	}
	for _, c := range table.Missing {
		if got := pluginsdk.MissingCapabilities(c.Needed, c.Granted); !slices.Equal(got, c.Want) {
			t.Errorf("%v: got %v", c, got)
		}
	}
	for _, c := range table.Keys {
		got, err := pluginsdk.StorageKey("com.example.gear", c["key"])
		message := ""
		if refused, ok := errors.AsType[*pluginsdk.KeyError](err); ok {
			message = refused.Error()
		}
		if got != c["want"] || message != c["error"] {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
}

func TestPublishedSchemaAgreesWithTheParser(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("js/plugin-sdk/plugin.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range manifestCases(t) {
		document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(c.text))
		if err := schema.Validate(document); !c.BeyondSchema && (err == nil) != (len(c.Problems) == 0) {
			t.Errorf("%s: the parser refuses %v, and the schema says: %v", c.Name, c.Problems, err)
		}
	}
}

func TestPatchesAgreeWithTypeScript(t *testing.T) {
	var table struct {
		Empty jsontext.Value `json:"empty"`
		First jsontext.Value `json:"first"`
		Cases []struct {
			Patch jsontext.Value `json:"patch"`
			IDs   []string       `json:"ids"`
			Error string         `json:"error"`
		} `json:"cases"`
	}
	if err := jsonfile.Load("testdata/contract/patch.cases.json", &table); err != nil {
		t.Fatal(err)
	}
	if empty, _ := pluginsdk.EmptyDrawing("d", "Part").Read(t.Context()); table.Empty.Compact() != nil || !bytes.Equal(empty, table.Empty) {
		t.Errorf("the empty drawing is %s", empty)
	}
	for _, c := range table.Cases {
		drawing, message := pluginsdk.EmptyDrawing("d", "Part"), ""
		for _, text := range []jsontext.Value{table.First, c.Patch} {
			patch, err := pluginsdk.ParsePatch(text)
			if err == nil {
				_, err = drawing.Patch(t.Context(), patch)
			}
			if err != nil {
				message, c.IDs = err.Error(), []string{"old"}
			}
		}
		var after struct {
			Entities []map[string]any `json:"entities"`
		}
		text, _ := drawing.Read(t.Context())
		hasID := func(entity map[string]any, id string) bool { return entity["id"] == id }
		if jsonfile.Decode(text, &after) != nil || message != c.Error || !slices.EqualFunc(after.Entities, c.IDs, hasID) {
			t.Errorf("%s: got %q and %v", c.Patch, message, after.Entities)
		}
	}
}
