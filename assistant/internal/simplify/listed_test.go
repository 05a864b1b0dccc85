package simplify

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/schema"
)

func TestListedProperties(t *testing.T) {
	const definitions = `"$defs":{"mm":{"$anchor":"mm","type":"number","minimum":0,"description":"A length."},"node":{"properties":{"next":{"$ref":"#/$defs/node"},"d":{"$ref":"#mm"}}}}`
	const mm = `{"type":"number","minimum":0,"description":"A length."}`
	for source, want := range map[string]string{
		`{"pattern":"^\\d$","maximum":12345678901234567890,"const":{"$ref":"#"}}`: `{"pattern":"^\\d$","maximum":12345678901234567890,"const":{"$ref":"#"}}}`,
		`{"$ref":"#/$defs/mm","description":"Depth."}`:                            `{"type":"number","minimum":0,"description":"Depth."}}`,
		`{"$ref":"#mm","minimum":1}`:                                              `{"minimum":1,"allOf":[` + mm + `]}}`,
		`{"$ref":"#/$defs/node"}`:                                                 `{"$ref":"#/$defs/node"}},"$defs":{"node":{"properties":{"next":{"$ref":"#/$defs/node"},"d":` + mm + `}}}`,
		`{"anyOf":[{"type":["array","null"]}]}`:                                   `{"anyOf":[{"type":["array","null"],"items":{}}]}}`,
		`{"items":[{"type":"array"}],"additionalItems":false}`:                    `{"prefixItems":[{"type":"array","items":{}}],"items":false}}`,
		`{"minimum":0,"exclusiveMinimum":true,"exclusiveMaximum":false}`:          `{"exclusiveMinimum":0}}`,
		`{"properties":{"$ref":true,"no":false},"additionalProperties":false}`:    `{"properties":{"$ref":{},"no":{"not":{}}},"additionalProperties":false}}`,
		`{"type":"number","required":true}`:                                       `{"type":"number"}}`,
		`{"description":"\ud800"}`:                                                "{\"description\":\"\uFFFD\"}}",
	} {
		got := Listed([]byte(`{"type":"object","properties":{"p":` + source + `},` + definitions + `}`))
		if want = `{"type":"object","properties":{"p":` + want + `}`; string(got) != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestListedRoots(t *testing.T) {
	for source, want := range map[string]string{
		``:                  `{"type":"object","properties":{}}`,
		`{"type":"object"}`: `{"type":"object","properties":{}}`,
		`{"type":"object","properties":{"r":{},"d":{}},"anyOf":[{"required":["r"]},{"required":["d"]}]}`:     `{"type":"object","properties":{"r":{},"d":{}},"description":"Give r, or d."}`,
		`{"allOf":[{"properties":{"a":{"minimum":1}},"required":["a"]},{"properties":{"a":{"maximum":2}}}]}`: `{"properties":{"a":{"maximum":2,"minimum":1}},"required":["a"],"type":"object"}`,
		`{"oneOf":[{"properties":{"k":{"const":"c"}},"required":["k","r"]},{"properties":{"k":{"const":"s"}},"required":["k"]}]}`: `{"properties":{"k":{"anyOf":[{"const":"c"},{"const":"s"}]}},` +
			`"required":["k"],"description":"Give k = \"c\" and r, or k = \"s\".","type":"object"}`,
		`{"$ref":"#/definitions/T","definitions":{"T":{"type":"object","properties":{"t":{"$ref":"#/definitions/T"}}}}}`: `{"type":"object","properties":{"t":{"$ref":"#/$defs/T"}},` +
			`"$defs":{"T":{"type":"object","properties":{"t":{"$ref":"#/$defs/T"}}}}}`,
	} {
		if got := Listed([]byte(source)); string(got) != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestListedOutput(t *testing.T) {
	const wrapper = `true {"type":"object","properties":{"result":%s},"required":["result"]%s}`
	const nested = `{"type":"array","items":{"$ref":"#/$defs/schema"}}`
	for source, want := range map[string]string{
		`{"type":"object","required":["a"]}`:                    `false {"type":"object","required":["a"],"properties":{}}`,
		`{"type":"object","properties":{"a":{"type":"float"}}}`: `false {"type":"object","properties":{}}`,
		`{"type":"array","prefixItems":[{}],"items":false}`:     fmt.Sprintf(wrapper, `{"type":"array","prefixItems":[{}],"maxItems":1}`, ""),
		`{"type":"float"}`:                      fmt.Sprintf(wrapper, `{}`, ""),
		`{"type":["object","null"]}`:            fmt.Sprintf(wrapper, `{"type":["object","null"]}`, ""),
		`{"type":"array","items":{"$ref":"#"}}`: fmt.Sprintf(wrapper, nested, `,"$defs":{"schema":`+nested+`}`),
	} {
		listed, wrapped := ListedOutput([]byte(source))
		if got := fmt.Sprint(wrapped, " ", string(listed)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestReferencesThatWouldMultiplyStay(t *testing.T) {
	var definitions []string
	for i := range 30 {
		definitions = append(definitions, fmt.Sprintf(`"d%d":{"properties":{"a":%[2]s,"b":%[2]s}}`, i, fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	source := `{"$ref":"#/$defs/d0","$defs":{` + strings.Join(definitions, ",") + `,"d30":{"maximum":7}}}`
	if listed := string(Listed([]byte(source))); len(listed) > 2*len(source) || !strings.Contains(listed, `"maximum":7`) {
		t.Errorf("%d bytes became %.300s", len(source), listed)
	}
}

// checkListed holds a result to what clients demand of the root.
func checkListed(t failer, source []byte) {
	listed := Listed(source)
	var root map[string]any
	err := json.Unmarshal(listed, &root)
	if err != nil || root["type"] != "object" || root["properties"] == nil || root["anyOf"] != nil || root["oneOf"] != nil || root["allOf"] != nil || root["$ref"] != nil {
		t.Fatalf("%s, %v from %s", listed, err, source)
	}
	if output, _ := ListedOutput(source); !json.Valid(output) || schema.New(output).Err() != nil {
		t.Fatalf("the output %s from %s", output, source)
	}
}
