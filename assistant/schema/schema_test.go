package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func prepare(schema, arguments string) string {
	prepared, err := New([]byte(schema)).Prepare([]byte(arguments))
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		return strings.Join(invalid.Problems, " | ")
	}
	return string(prepared)
}

func TestPrepare(t *testing.T) {
	const number = `{"properties":{"n":{"type":"integer","maximum":9007199254740992}},"required":["n"],"additionalProperties":false}`
	const tree = `{"type":"object","properties":{"z":{"default":{"b":1,"a":2.50}},"a/~ b":{"default":null},"unit":{"$ref":"#/$defs/unit"},
		"kids":{"items":{"$ref":"#"}}},"anyOf":[{"properties":{"guess":{"default":1}}}],"$defs":{"unit":{"default":"mm"}}}`
	for _, c := range []struct{ name, schema, arguments, want string }{
		{"as given", number, `{ "n": 1.0 }`, `{ "n": 1.0 }`},
		{"no coercion", number, `{"n":"1"}`, "n: got string, want integer"},
		{"every problem, by path", number, `{"x":1}`, "n: is required, but missing | x: is not an allowed property"},
		{"exact numbers", number, `{"n":9007199254740993}`, "n: maximum"},
		{"beyond float64", number, `{"n":1e9999999}`, "n: the number is too large"},
		{"below float64", number, `{"n":1e-9999999}`, `{"n":1e-9999999}`},
		{"a repeated name", number, `{"n":1,"n":2}`, "n: appears twice"},
		{"no object", `{"properties":{}}`, `[1]`, "root: must be an object"},
		{"broken", number, `{"n":`, "root: not valid JSON"},
		{"two values", number, `{"n":1} {}`, "root: not valid JSON"},
		{"not UTF-8", number, "{\"\xff\":1}", "root: not UTF-8"},
		{"too deep", number, `{"n":` + strings.Repeat("[", 256), "root: nested over the limit"},
		{"too large", number, `{"n":"` + strings.Repeat("x", 4<<20) + `"}`, "root: over the size limit"},
		{"a lone surrogate", `{"type":"object"}`, `{"s":"\ud83d"}`, `{"s":"\ud83d"}`},
		{"defaults as written", tree, "", `{"z":{"b":1,"a":2.50},"a/~ b":null,"unit":"mm"}`},
		{"defaults at depth", tree, `{"z":0,"a/~ b":0,"kids":[{"z":null,"a/~ b":0} ]}`, `{"z":0,"a/~ b":0,"kids":[{"z":null,"a/~ b":0,"unit":"mm"} ],"unit":"mm"}`},
		{"a default does not satisfy required", `{"properties":{"n":{"default":1}},"required":["n"]}`, `{}`, "n: is required"},
		{"an older draft", `{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"items":[{"type":"string"}]}}}`, `{"a":[1]}`, "a.0: got number"},
		{"a JavaScript pattern", `{"properties":{"s":{"pattern":"^(?=.*\\d)\\p{L}\\d$"}}}`, `{"s":"ä1"}`, `{"s":"ä1"}`},
		{"a pattern's end is the end", `{"properties":{"s":{"pattern":"^a$"}}}`, `{"s":"a\n"}`, "s: does not match"},
		{"a backtracking pattern", `{"properties":{"s":{"pattern":"^(?=.*a)(\\w+\\s?)+\\1$"}}}`, `{"s":"` + strings.Repeat("a", 60) + `!"}`, "root: the pattern"},
		{"references that double", doubling(40), `{}`, "root: the schema's references take too much work"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if got := prepare(c.schema, c.arguments); !strings.HasPrefix(got, c.want) {
				t.Errorf("got %.200s\nwant %s", got, c.want)
			}
		})
	}
}

func doubling(levels int) string {
	definitions := fmt.Sprintf(`"%d":false`, levels)
	for i := range levels {
		definitions += fmt.Sprintf(`,"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1)
	}
	return `{"type":"object","not":{"$ref":"#/$defs/0"},"$defs":{` + definitions + `}}`
}

func TestOnlyTwelveProblemsAreListed(t *testing.T) {
	_, err := New([]byte(`{"properties":{"a":{"items":{"type":"string"}}}}`)).Prepare([]byte(`{"a":[` + strings.Repeat("0,", 29) + `0]}`))
	invalid, _ := errors.AsType[*InvalidError](err)
	if len(invalid.Problems) != 12 || invalid.Omitted != 18 || !strings.HasPrefix(invalid.Problems[11], "a.11: ") {
		t.Fatalf("got %+v", invalid)
	}
}

func TestUnusableSchemaAcceptsAnyObject(t *testing.T) {
	local := filepath.Join(t.TempDir(), "local.json")
	if err := os.WriteFile(local, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	padded := func(length int) string {
		const frame = `{"type":"object","required":["n"],"title":"%s"}`
		return fmt.Sprintf(frame, strings.Repeat("ä", length-len(frame)+2))
	}
	if err := New([]byte(" " + padded(20000))).Err(); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for schema, reason := range map[string]string{
		"":                                  "missing",
		padded(20001):                       "20001 characters",
		`{"type":"array"}`:                  `"type":"object"`,
		`true`:                              `"type":"object"`,
		`{"type":["object"]}`:               `"type":"object"`,
		`{"properties":{"n":{"type":"x"}}}`: "properties.n.type",
		`{"type":"object","$ref":"#/no"}`:   "#/no",
		`{"type":"object","$ref":"file://` + filepath.ToSlash(local) + `"}`: "nothing outside the schema is loaded",
	} {
		if err := New([]byte(schema)).Err(); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%.60s: got %v, want %q", schema, err, reason)
		}
		if got := prepare(schema, `{"any":1}`) + prepare(schema, "1"); got != `{"any":1}root: must be an object` {
			t.Errorf("%.60s: got %s", schema, got)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	f.Add(`{"properties":{"a":{"default":1,"items":{"$ref":"#"}}}}`, `{"a":[{},{"a":2}]}`)
	f.Add(`{"type":"object"}`, `{"\u00e4":[1e2,true,null,"\n"]}`)
	f.Fuzz(func(t *testing.T, schema, arguments string) {
		prepared, err := New([]byte(schema)).Prepare([]byte(arguments))
		if err == nil && (!json.Valid(prepared) || prepared[0] != '{' || len(prepared) < len(bytes.TrimSpace([]byte(arguments)))) {
			t.Fatalf("%q became %q", arguments, prepared)
		}
	})
}

func BenchmarkPrepare(b *testing.B) {
	schema := New([]byte(`{"type":"object","properties":{"count":{"type":"integer","minimum":1},"points":{"type":"array","items":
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
