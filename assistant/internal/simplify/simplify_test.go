package simplify

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestProperties(t *testing.T) {
	for source, want := range map[string]string{
		`{"type":"string","description":"A code.","pattern":"^\\d+$","maxLength":9}`:   `{"type":"string","description":"A code. (matches /^\\d+$/; maxLength 9)"}`,
		`{"type":["integer","null"],"default":12345678901234567890}`:                   `{"type":"integer","description":"(default 12345678901234567890)"}`,
		`{"type":["string","array"],"items":{"type":"number"}}`:                        `{"anyOf":[{"type":"array","items":{"type":"number"}},{"type":"string"}]}`,
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`:                                `{"type":"string"}`,
		`{"oneOf":[{"type":"string"},{"type":"number"}]}`:                              `{"anyOf":[{"type":"string"},{"type":"number"}]}`,
		`{"type":"string","oneOf":[{"const":"mm"},{"const":"in"}]}`:                    `{"type":"string","enum":["mm","in"]}`,
		`{"type":"integer","enum":[1, 2]}`:                                             `{"type":"integer","description":"(one of [1,2])"}`,
		`{"type":"array"}`:                                                             `{"type":"array","items":{}}`,
		`{"$ref":"#/$defs/a~1b","description":"Where."}`:                               `{"type":"object","description":"Where.","properties":{"next":{"type":"object","properties":{}}}}`,
		`{"$ref":"https://example.com/schema.json"}`:                                   `{}`,
		`{"properties":{"z":true,"pattern":{},"no":false},"required":["z","gone"]}`:    `{"type":"object","properties":{"z":{},"pattern":{}},"required":["z"]}`,
		`{"allOf":[{"properties":{"a":{}}},{"properties":{"b":{}},"required":["a"]}]}`: `{"type":"object","properties":{"a":{},"b":{}},"required":["a"]}`,
		`{"type":"strnig","description":"\ud800"}`:                                     "{\"description\":\"\uFFFD\"}",
	} {
		got := Schema([]byte(`{"properties":{"p":` + source + `},"$defs":{"a/b":{"properties":{"next":{"$ref":"#/$defs/a~1b"}}}}}`))
		if want = `{"type":"object","properties":{"p":` + want + `}}`; string(got) != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestARootChoiceBecomesOneObject(t *testing.T) {
	got := Schema([]byte(`{"anyOf":[
		{"properties":{"kind":{"const":"circle"},"r":{"type":"number"}},"required":["kind","r"]},
		{"properties":{"kind":{"const":"square"},"side":{"type":"number"}},"required":["kind","side"]}]}`))
	want := `{"type":"object","description":"Give kind and r, or kind and side.","properties":{"kind":{"type":"string","enum":["circle","square"]},` +
		`"r":{"type":"number"},"side":{"type":"number"}},"required":["kind"]}`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestExpansionIsBounded(t *testing.T) {
	var references []string
	for i := range 30 {
		references = append(references, fmt.Sprintf(`"d%d":{"properties":{"a":%[2]s,"b":%[2]s,"c":%[2]s,"d":%[2]s,"e":%[2]s}}`, i, fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	everyType := `{"type":["object","array","string","number"],"properties":{"a":`
	for _, source := range []string{
		`{"$ref":"#/$defs/d0","$defs":{` + strings.Join(references, ",") + `}}`,
		strings.Repeat(everyType, 40) + "{}" + strings.Repeat("}}", 40),
	} {
		if size := len(Schema([]byte(source))); size > 2*maxBytes {
			t.Errorf("%d bytes grew to %d", len(source), size)
		}
	}
}

type failer interface{ Fatalf(string, ...any) }

// checkPlain holds a result to what the strictest servers demand.
func checkPlain(t failer, source []byte) {
	var check func(schema map[string]any)
	check = func(schema map[string]any) {
		for keyword := range schema {
			if !slices.Contains([]string{"type", "description", "enum", "properties", "required", "items", "anyOf"}, keyword) {
				t.Fatalf("%s is left of %s", keyword, source)
			}
		}
		if (schema["type"] == "object") != (schema["properties"] != nil) || (schema["type"] == "array") != (schema["items"] != nil) {
			t.Fatalf("%v from %s", schema, source)
		}
		inner, _ := schema["anyOf"].([]any)
		properties, _ := schema["properties"].(map[string]any)
		for _, property := range properties {
			inner = append(inner, property)
		}
		for _, child := range append(inner, schema["items"]) {
			if child != nil {
				check(child.(map[string]any))
			}
		}
	}
	var root map[string]any
	if err := json.Unmarshal(Schema(source), &root); err != nil || root["type"] != "object" || root["anyOf"] != nil {
		t.Fatalf("%v, %v from %s", root, err, source)
	}
	check(root)
}

func TestAnyJSONBecomesPlain(t *testing.T) {
	keywords := rapid.SampledFrom(strings.Fields("type properties items prefixItems anyOf oneOf allOf $ref required enum const pattern not a"))
	leaves := rapid.SampledFrom([]any{"object", "array", "string", "null", "#", "#/a", "#/anyOf/0", "a", true, false, nil, 1})
	var value func(t *rapid.T, depth int) any
	value = func(t *rapid.T, depth int) any {
		inner := rapid.Custom(func(t *rapid.T) any { return value(t, depth+1) })
		switch shape := rapid.IntRange(0, 3).Draw(t, "shape"); {
		case depth > 4 || shape == 3:
			return leaves.Draw(t, "leaf")
		case shape == 2:
			return rapid.SliceOfN(inner, 0, 3).Draw(t, "array")
		}
		return rapid.MapOfN(keywords, inner, 0, 4).Draw(t, "object")
	}
	rapid.Check(t, func(t *rapid.T) {
		source, _ := json.Marshal(value(t, 0))
		checkPlain(t, source)
		checkListed(t, source)
	})
}

func FuzzSchema(f *testing.F) {
	f.Add([]byte(nil))
	f.Add([]byte(`{"type":["object","array"],"anyOf":[{"$ref":"#/a"},{"items":[{"enum":["x"]}]}],"a":{"properties":{"b":{"allOf":[{"const":1}]}},"required":["b"]}}`))
	f.Fuzz(func(t *testing.T, source []byte) {
		checkPlain(t, source)
		checkListed(t, source)
	})
}
