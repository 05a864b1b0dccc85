package schema

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// outcome is the prepared arguments, or the problems.
func outcome(prepared []byte, err error) string {
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		return strings.Join(invalid.Problems, " | ")
	}
	return string(prepared)
}

func prepare(schema, arguments string) string {
	return outcome(New([]byte(schema)).Prepare([]byte(arguments)))
}

// holding makes a schema, or a value, the one property v.
func holding(schema string) []byte { return []byte(`{"properties":{"v":` + schema + `}}`) }
func held(value string) []byte     { return []byte(`{"v":` + value + `}`) }

func TestPrepare(t *testing.T) {
	const number = `{"properties":{"n":{"type":"integer","maximum":9007199254740992}},"required":["n"],"additionalProperties":false}`
	const tree = `{"type":"object","properties":{"z":{"default":{"b":1,"a":2.50}},"a/~ b":{"default":null},"unit":{"$ref":"#/$defs/unit"},
		"kids":{"items":{"$ref":"#"}}},"anyOf":[{"properties":{"guess":{"default":1}}}],"$defs":{"unit":{"default":"mm"}}}`
	const nested = `{"properties":{"a":{"$ref":"#"},"d":{"default":[[]]}}}`
	for _, c := range []struct{ name, schema, arguments, want string }{
		{"as given", number, `{ "n": 1.0 }`, `{ "n": 1.0 }`},
		{"no coercion", number, `{"n":"1"}`, "n: must be an integer, not a string"},
		{"every problem", number, `{"other":1}`, `other: is not an allowed property; the properties are "n" | n: is required, but missing`},
		{"exact numbers", number, `{"n":9007199254740993}`, "n: must be at most 9007199254740992"},
		{"beyond float64", number, `{"n":1e9999999}`, "n: the number is too large"},
		{"below float64", number, `{"n":1e-9999999}`, "n: must be an integer"},
		{"an endless number", number, `{"n":0.` + strings.Repeat("1", 5000) + `}`, "n: the number has more than"},
		{"a repeated name", number, `{"n":1,"n":2}`, "n: appears twice"},
		{"a repeated name, spelt otherwise", number, `{"a":[0,{"ä":1,"b":2,"\u00e4":3}]}`, "a.1.ä: appears twice"},
		{"no object", `{"properties":{}}`, `[1]`, "root: must be an object"},
		{"broken", number, `{"n":`, "root: not valid JSON: expected a value at byte 5, but the text ends"},
		{"two values", number, `{"n":1} {}`, "root: not valid JSON"},
		{"space that JSON lacks", number, "{\"n\":1}\u00a0", "root: not valid JSON"},
		{"not UTF-8", number, "{\"\xff\":1}", "root: not UTF-8"},
		{"too deep", number, `{"n":` + strings.Repeat("[", 256), "root: nested over the limit"},
		{"too large", number, `{"n":"` + strings.Repeat("x", 4<<20) + `"}`, "root: over the size limit"},
		{"lone surrogates", `{"type":"object"}`, `{"\ud83d":1,"\ud83e":2}`, `{"\ud83d":1,"\ud83e":2}`},
		{"defaults as written", tree, "", `{"z":{"b":1,"a":2.50},"a/~ b":null,"unit":"mm"}`},
		{"defaults at depth", tree, `{"z":0,"a/~ b":0,"kids":[{"z":null,"a/~ b":0} ]}`, `{"z":0,"a/~ b":0,"kids":[{"z":null,"a/~ b":0,"unit":"mm"} ],"unit":"mm"}`},
		{"a default once", `{"allOf":[{"properties":{"n":{"default":1}}},{"properties":{"n":{"default":2},"m":{"default":3}}}]}`, `{}`, `{"n":1,"m":3}`},
		{"defaults in a map", `{"additionalProperties":{"properties":{"n":{"default":1}}}}`, `{"a":{}}`, `{"a":{"n":1}}`},
		{"defaults too large", tree, `{"kids":[` + strings.Repeat("{},", 100_000) + `{}]}`, "root: with its defaults, over the size limit"},
		{"defaults too deep", nested, strings.Repeat(`{"a":`, 254) + "{}" + strings.Repeat("}", 254), "root: with its defaults, nested over"},
		{"a default does not satisfy required", `{"properties":{"n":{"default":1}},"required":["n"]}`, `{}`, "n: is required"},
		{"a root that is a reference", `{"$ref":"#/$defs/a","$defs":{"a":{"required":["n"]}}}`, `{}`, "n: is required"},
		{"a long schema", `{"required":["n"],"title":"` + strings.Repeat("x", 100_000) + `"}`, `{}`, "n: is required"},
	} {
		if got := prepare(c.schema, c.arguments); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %.200s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestProblemsSayWhatToSend(t *testing.T) {
	const shapes = `{"oneOf":[{"properties":{"kind":{"const":"circle"},"r":{"minimum":1}}},{"properties":{"kind":{"const":"square"}},"required":["side"]}]}`
	const draft7 = `"$id":"old","$schema":"http://json-schema.org/draft-07/schema#"`
	for _, c := range [][3]string{
		{`{"exclusiveMinimum":0}`, `0`, "v: must be greater than 0"},
		{`{"minimum":0,"exclusiveMinimum":true}`, `0`, "v: must be greater than 0"},
		{`{"minimum":0,"exclusiveMinimum":false}`, `0`, ""},
		{`{"maximum":1e6}`, `1000001`, "v: must be at most 1000000"},
		{`{"minimum":1e-7}`, `0`, "v: must be at least 0.0000001"},
		{`{"multipleOf":0.01}`, `0.07`, ""},
		{`{"multipleOf":0.25}`, `0.3`, "v: must be a multiple of 0.25"},
		{`{"multipleOf":1234567890123456789012}`, `2469135780246913578024e3`, ""},
		{`{"type":["integer","null"]}`, `2.5`, "v: must be an integer or null, not 2.5"},
		{`{"enum":["mm","inch",1]}`, `"Inch"`, `v: must be one of "mm", "inch", 1; did you mean "inch"?`},
		{`{"type":"string","enum":["mm","inch"]}`, `1`, `v: must be one of "mm", "inch"`},
		{`{"const":{"a": [1]}}`, `{}`, `v: must be {"a":[1]}`},
		{`{"maxLength":1}`, `"😀\ud83d\ude00"`, "v: must have at most 1 character, not 2"},
		{`{"minItems":2,"maxItems":2}`, `[1]`, "v: must have exactly 2 items, not 1"},
		{`{"items":[{"type":"string"}],"additionalItems":false}`, `[1,2]`, "v.0: must be a string, not a number | v.1: is not allowed"},
		{`{"uniqueItems":true}`, `[0,{"a":1,"b":2},3,{"b":2.0,"a":1},0]`, "v.3: repeats item 1, and the items must all differ"},
		{`{"contains":{"const":1}}`, `[2]`, `v: must have at least 1 item that matches {"const":1}`},
		{`{"properties":{"depth":{}},"additionalProperties":false}`, `{"dept":1}`, `v.dept: is not an allowed property; did you mean "depth"?`},
		{`{"propertyNames":{"pattern":"^a"}}`, `{"b":1}`, "v.b: is not an allowed property name: it must match the pattern ^a"},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, `v.b: is required when "a" is given`},
		{`{"not":{"const":0}}`, `0`, `v: must not match {"const":0}`},
		{`{"anyOf":[{"type":"number","minimum":1},{"type":"null"}]}`, `0`, "v: must be at least 1"},
		{`{"anyOf":[{"type":"number"},{"type":"null"}]}`, `"1"`, "v: must be a number or null, not a string"},
		{`{"anyOf":[{"const":"a"},{"const":"b"},{"type":"integer"}]}`, `"xyz"`, `v: must be one of "a", "b", or an integer`},
		{`{"anyOf":[{"required":["r"]},{"required":["d"]}]}`, `{}`, "v: must fit one of its alternatives: (r is required, but missing) or (d is required, but missing)"},
		{`{"oneOf":[{"required":["r"]},{"required":["d"]}]}`, `{"r":1,"d":2}`, `v: must match only one of its alternatives, but matches both {"required":["r"]} and {"required":["d"]}`},
		{shapes, `{"kind":"circle","r":0}`, "v.r: must be at least 1"},
		{shapes, `{"kind":"oval"}`, `v.kind: must be one of "circle", "square"`},
		{`{"pattern":"^(?=.*\\d)\\p{L}\\d$"}`, `"ä1"`, ""},
		{`{"pattern":"^a\\-$"}`, `"a-\n"`, `v: must match the pattern ^a\-$`},
		{`{"pattern":"^.$"}`, `"\ud83d"`, ""},
		{`{"format":"date"}`, `"soon"`, ""},
		{`{` + draft7 + `,"format":"date"}`, `"soon"`, "v: must be a date such as 2026-03-31"},
		{`{"$ref":"https://json-schema.org/draft/2020-12/schema"}`, `{"not":{"minLength":-1}}`, "v.not.minLength: must be at least 0"},
	} {
		want := c[2]
		if want == "" {
			want = string(held(c[1]))
		}
		if got := outcome(New(holding(c[0])).Prepare(held(c[1]))); got != want {
			t.Errorf("%s on %s\n got %s\nwant %s", c[0], c[1], got, want)
		}
	}
}

func TestAWorkerGetsWhatWasChecked(t *testing.T) {
	const tooLarge = "v: is too large for a JavaScript number, and would arrive as "
	for _, c := range []struct{ schema, value, worker, exact string }{
		{`{}`, `1234567890123456789`, tooLarge + "1234567890123456800: send it as a string", ""},
		{`{}`, `-9007199254740993.0`, tooLarge + "-9007199254740992: send it as a string", ""},
		{`{}`, `1.234567890123456789e18`, tooLarge + "1234567890123456800: send it as a string", ""},
		{`{}`, `[9007199254740992,1234567890123456800,6.02214076e23,0.30000000000000004,2.50]`, "", ""},
		{`{}`, `[0.10000000000000001,9.9999999999999992e+22,1e-999]`, `{"v":[0.1,1e23,0]}`, ""},
		{`{"exclusiveMaximum":1}`, `0.99999999999999999999`, "v: must be less than 1", ""},
		{`{"exclusiveMinimum":0}`, `1e-400`, "v: must be greater than 0", ""},
		{`{"uniqueItems":true}`, `[0.1,0.10000000000000001]`, "v.1: repeats item 0, and the items must all differ", ""},
		{`{"type":"integer"}`, `1.00000000000000000001`, `{"v":1}`, "v: must be an integer, not 1.00000000000000000001"},
		{`{"minimum":0.10000000000000001}`, `0.1`, "", "v: must be at least 0.10000000000000001"},
	} {
		for schema, want := range map[*Schema]string{ForWorker(holding(c.schema)): c.worker, New(holding(c.schema)): c.exact} {
			if want == "" {
				want = string(held(c.value))
			}
			if got := outcome(schema.Prepare(held(c.value))); got != want {
				t.Errorf("%s on %s, doubles %v\n got %s\nwant %s", c.schema, c.value, schema.doubles, got, want)
			}
		}
	}
}

func TestAFaultSwitchesOffOnlyItself(t *testing.T) {
	local := filepath.Join(t.TempDir(), "local.json")
	if err := os.WriteFile(local, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ schema, value, fault string }{
		{`{"type":"float"}`, `1`, `type is not checked: must be one of "object"`},
		{`{"maximum":"3"}`, `4`, "maximum is not checked: must be a number, not a string"},
		{`{"required":true}`, `{}`, "required is not checked: must be an array, not a boolean"},
		{`{"exclusiveMinimum":true}`, `0`, "exclusiveMinimum is not checked: must be a number, or have minimum"},
		{`{"multipleOf":0}`, `1`, "multipleOf is not checked: must be greater than 0"},
		{`{"pattern":"("}`, `""`, "pattern is not checked: is not a JavaScript regular expression"},
		{`{"allOf":[{},"string"]}`, `1`, "allOf[1] is not checked: must be an object or a boolean"},
		{`{"$ref":"#/no"}`, `1`, `$ref is not checked: refers to "#/no"`},
		{`{"$ref":"file://` + filepath.ToSlash(local) + `"}`, `1`, "$ref is not checked: refers to"},
		{`{"anyOf":[{"$ref":"#/properties/v"}]}`, `1`, "anyOf[0].$ref is not checked: leads back to itself"},
		{`{"not":{"pattern":"("}}`, `"a"`, "not.pattern is not checked"},
		{`{"oneOf":[{"type":"string"},{"$ref":"#/no"}]}`, `"a"`, "oneOf[1].$ref is not checked"},
		{`{"if":{"minimum":"5"},"then":false}`, `1`, "if.minimum is not checked"},
		{`{"patternProperties":{"(":{}},"additionalProperties":false}`, `{"a":1}`, "patternProperties.( is not checked"},
		{`{"$ref":"#/no","unevaluatedProperties":false}`, `{"a":1}`, "$ref is not checked"},
		{`{"description":["a"]}`, `1`, "description is ignored: must be a string"},
		{`{"$schema":"https://example.com/mine"}`, `1`, "$schema is ignored"},
		{`{"properties":{"feed rate":{}}}`, `1`, "properties.feed rate some model APIs refuse"},
		{`{"properties":{"n":{"type":"string","default":null}}}`, `{}`, "properties.n.default breaks its own schema, so it is not filled in: must be a string, not null"},
		{`{"properties":{"n":{"default":{"a":0},"properties":{"a":{"minimum":1}}}}}`, `{}`, "properties.n.default breaks its own schema, so it is not filled in: a must be at least 1"},
		{`{"properties":{"n":{"default":1234567890123456789}}}`, `{}`, "properties.n.default breaks its own schema, so it is not filled in: is too large"},
		{`{"properties":{"n":{"$ref":"#/properties/v/$defs/n","minimum":2}},"$defs":{"n":{"default":1}}}`, `{}`, "$defs.n.default breaks"},
		{`{"properties":{"n":{"default":1}},"allOf":[{"properties":{"n":{"minimum":2}}}]}`, `{}`, "properties.n.default breaks"},
	} {
		schema := ForWorker([]byte(`{"properties":{"rpm":{"maximum":3000},"v":` + c.schema + `}}`))
		if faults := schema.Faults(); len(faults) != 1 || !strings.HasPrefix(faults[0].Field+" "+faults[0].Explain(), "properties.v."+c.fault) {
			t.Errorf("%s: got %+v, want %s", c.schema, faults, c.fault)
		}
		got := outcome(schema.Prepare(held(c.value))) + outcome(schema.Prepare([]byte(`{"rpm":99999}`)))
		if got != string(held(c.value))+"rpm: must be at most 3000" {
			t.Errorf("%s: got %s", c.schema, got)
		}
	}
}

func TestASchemaWithNothingUsableAcceptsAnyObject(t *testing.T) {
	for schema, reason := range map[string]string{
		"":                 "missing",
		`{`:                "not valid JSON",
		`{}`:               `"type":"object"`,
		`{"type":"array"}`: `"type":"object"`,
		`true`:             `"type":"object"`,
		`{"$ref":"#/no"}`:  "#/no",
	} {
		if err := New([]byte(schema)).Err(); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %q", schema, err, reason)
		}
		if got := prepare(schema, `{"any":1}`) + prepare(schema, "1"); got != `{"any":1}root: must be an object` {
			t.Errorf("%s: got %s", schema, got)
		}
	}
}

func TestRepair(t *testing.T) {
	schema := ForWorker([]byte(`{"type":"object","properties":{
		"n":{"type":"integer","maximum":99}, "on":{"type":"boolean"}, "unit":{"type":"string","default":"mm"}, "sku":{"type":"string"},
		"note":{"type":["string","null"]}, "either":{"type":["string","number"]}, "code":{"pattern":"^[A-Z]"},
		"feed":{"anyOf":[{"type":"number"},{"const":"auto"}]}, "size":{"enum":[1,2]}, "list":{"type":"array","items":{"type":"number"}},
		"at":{"anyOf":[{"$ref":"#/$defs/point"},{"type":"null"}]},
		"shape":{"oneOf":[{"properties":{"kind":{"const":"label"},"v":{"type":"string"}}},{"properties":{"kind":{"const":"circle"},"v":{"type":"number"}}}]},
		"span":{"anyOf":[{"properties":{"r":{"type":"number"}},"required":["r"]},{"properties":{"d":{"type":"number"}},"required":["d"]}]}},
		"$defs":{"point":{"type":"object","properties":{"x":{"type":"number"},"y":{"type":"number"}},"required":["x"]}}}`))
	for arguments, want := range map[string]string{
		`{"n":"24","on":"false","unit":null,"sku":"007"}`:             `{"n":24,"on":false,"sku":"007","unit":"mm"}`,
		`{ "n":null, "on":null , "sku":"a", "unit":null,"feed":null}`: `{ "sku":"a","unit":"mm"}`,
		`{"n":null}`: `{"unit":"mm"}`,
		`{"n":" 1 ","note":null,"either":"2","unit":"in"}`:         `{"n":1,"note":null,"either":"2","unit":"in"}`,
		`{"feed":"1.5","size":"2","list":"[1,\"2\"]","unit":"in"}`: `{"feed":1.5,"size":2,"list":[1,2],"unit":"in"}`,
		`{"at":"{\"x\":\"1\",\"y\":null}","unit":"in"}`:            `{"at":{"x":1},"unit":"in"}`,
		`{"shape":{"v":"2","kind":"circle"},"unit":"in"}`:          `{"shape":{"v":2,"kind":"circle"},"unit":"in"}`,
		`{"shape":{"v":"2","kind":"label"},"n":"1","unit":"in"}`:   `{"shape":{"v":"2","kind":"label"},"n":1,"unit":"in"}`,
		`{"span":{"d":"2"},"unit":"in"}`:                           `{"span":{"d":2},"unit":"in"}`,
		`"{\"n\":\"1\"}"`:                                          `{"n":1,"unit":"mm"}`,
		`{"n":"24 teeth"}`:                                         "n: must be an integer, not a string",
		`{"n":"007"}`:                                              "n: must be an integer, not a string",
		`{"n":"100"}`:                                              "n: must be at most 99",
		`{"n":"1234567890123456789"}`:                              "n: must be an integer, not a string",
		`{"on":"1"}`:                                               "on: must be a boolean, not a string",
		`{"sku":7}`:                                                "sku: must be a string, not a number",
		`{"code":"24"}`:                                            "code: must match the pattern ^[A-Z]",
		`{"at":{"x":null}}`:                                        "at.x: must be a number, not null",
		`{"list":[null]}`:                                          "list.0: must be a number, not null",
		`{"list":"[1],\"on\":true"}`:                               "list: must be an array, not a string",
	} {
		if got := outcome(schema.Repair(t.Context(), []byte(arguments))); got != want {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
}

func TestCheckTakesAResultOfAnyType(t *testing.T) {
	for _, c := range [][3]string{
		{`{"type":"array","items":{"type":"number"}}`, `[1]`, "<nil>"},
		{`{"type":"array","items":{"type":"number"}}`, `[1,null]`, "invalid result: 1: must be a number, not null"},
		{`{"type":"string"}`, `{}`, "invalid result: root: must be a string, not an object"},
		{`{"properties":{"n":{"default":1}},"required":["n"]}`, `{}`, "invalid result: n: is required, but missing"},
		{``, `null`, "<nil>"},
	} {
		if got := fmt.Sprint(ForResult([]byte(c[0])).Check(context.Background(), []byte(c[1]))); got != c[2] {
			t.Errorf("%s on %s: got %s", c[0], c[1], got)
		}
	}
}

func BenchmarkPrepare(b *testing.B) {
	schema := ForWorker([]byte(`{"type":"object","properties":{"count":{"type":"integer","minimum":1},"points":{"type":"array","items":
		{"type":"object","properties":{"x":{"type":"number"},"y":{"type":"number"},"label":{"type":"string"}},"required":["x","y"]}}}}`))
	for _, points := range []int{0, 2500, 25000} {
		arguments := []byte(`{"count":6,"points":[` + strings.TrimSuffix(strings.Repeat(`{"x":1.25,"y":1024.5,"label":"corner"},`, points), ",") + `]}`)
		b.Run(fmt.Sprint(len(arguments), "B"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := schema.Prepare(arguments); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
