package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"
)

// generator draws from few names and values, so that schemas and values often meet.
type generator struct {
	*rand.Rand
	modern bool
}

func (g generator) pick(words string) string {
	list := strings.Fields(words)
	return list[g.IntN(len(list))]
}

func (g generator) some(item func() string) string {
	return joined(1+g.IntN(3), func(int) string { return item() })
}

func (g generator) byName(value func() string) string {
	order, names := g.Perm(4), []string{`"a"`, `"b"`, `"ab"`, `"\u00e4"`}
	return "{" + joined(g.IntN(4), func(i int) string { return names[order[i]] + ":" + value() }) + "}"
}

func (g generator) value(depth int) string {
	inner := func() string { return g.value(depth - 1) }
	switch shape := g.IntN(4); {
	case depth > 0 && shape == 0:
		return "[" + joined(g.IntN(4), func(int) string { return inner() }) + "]"
	case depth > 0 && shape == 1:
		return g.byName(inner)
	}
	return g.pick(`null true false 0 -0.0 1 1.0 2 10e-1 1.5 -2.25 0.3 1e2 9007199254740993 "" "a" "\u0061" "ab" "b1" "😀" "1" "[1]" [] {}`)
}

// schema refers to the root only from inside a value, and to $defs/d only from outside it, so nothing loops.
func (g generator) schema(depth int, references string) string {
	if depth == 0 && g.IntN(4) == 0 {
		return g.pick("true true false")
	}
	below := references
	if references != "" {
		below = `"#" "#/$defs/d"`
	}
	same := func() string { return g.schema(depth-1, references) }
	inner := func() string { return g.schema(depth-1, below) }
	keywords := "type type enum const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern minItems maxItems " +
		"uniqueItems required minProperties maxProperties dependentRequired minContains maxContains default $ref "
	if depth > 0 {
		keywords += strings.Repeat("properties properties patternProperties additionalProperties propertyNames items prefixItems additionalItems contains "+
			"allOf anyOf oneOf tagged not if dependentSchemas dependencies unevaluatedItems unevaluatedProperties ", 2)
	}
	members := map[string]string{}
	for range 1 + g.IntN(3) {
		keyword, value := g.pick(keywords), ""
		switch keyword {
		case "type":
			value = g.pick(`"object" "array" "string" "number" "integer" "boolean" ["null","object","array"] ["integer","string"]`)
		case "enum":
			value = g.pick(`["a",1,null] [[],{},"ab"] [1.5,true,[1],{"a":1}] [2]`)
		case "const", "default":
			value = g.value(1)
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
			value = g.pick("0 1 1.5 -2.25 1e2 9007199254740992")
		case "multipleOf":
			value = g.pick("1 2 0.1 0.75 25")
		case "pattern":
			value = g.pick(`"^a" "b$" "^.$" "\\d"`)
		case "uniqueItems":
			value = g.pick("true true false")
		case "required":
			value = g.pick(`["a"] ["a","b"] ["ä"] []`)
		case "dependentRequired":
			value = g.byName(func() string { return g.pick(`["a"] ["b","ab"]`) })
		case "$ref":
			// The oracle applies const beside a reference, which draft 7 ignores.
			if references != "" && !g.modern {
				return `{"$ref":` + g.pick(references) + "}"
			} else if references != "" {
				value = g.pick(references)
			}
		case "properties", "patternProperties":
			value = g.byName(inner)
		case "dependentSchemas", "dependencies":
			value = g.byName(same)
		case "items":
			if value = inner(); !g.modern && g.IntN(2) == 0 {
				value = "[" + g.some(inner) + "]"
			}
		case "prefixItems":
			value = "[" + g.some(inner) + "]"
		case "additionalProperties", "propertyNames", "additionalItems", "contains", "unevaluatedItems", "unevaluatedProperties":
			if value = "false"; g.IntN(2) == 0 {
				value = inner()
			}
		case "allOf", "anyOf", "oneOf":
			value = "[" + g.some(same) + "]"
		case "tagged":
			keyword, value = g.pick("anyOf oneOf"), "["+g.some(func() string {
				return `{"properties":{"a":{"const":` + g.value(0) + `},"b":` + inner() + "}}"
			})+","+same()+"]"
		case "if":
			value, members["then"], members["else"] = same(), same(), same()
		case "not":
			value = same()
		default:
			value = g.pick("0 1 2")
		}
		if value != "" {
			members[keyword] = value
		}
	}
	raw := map[string]json.RawMessage{}
	for keyword, value := range members {
		raw[keyword] = json.RawMessage(value)
	}
	text, _ := json.Marshal(raw)
	return string(text)
}

// RandomCase gives a schema, and values to try on it.
func RandomCase(random *rand.Rand) (source string, values []string) {
	g := generator{random, random.IntN(4) > 0}
	for range 30 {
		values = append(values, g.value(3))
	}
	version := map[bool]string{true: "https://json-schema.org/draft/2020-12/schema", false: "http://json-schema.org/draft-07/schema"}[g.modern]
	return fmt.Sprintf(`{"$schema":%q,"allOf":[%s],"$defs":{"d":%s}}`, version, g.schema(3, `"#/$defs/d"`), g.schema(1, "")), values
}

func oracleOf(source string) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(source))
	compiler := jsonschema.NewCompiler()
	if err = errors.Join(err, compiler.AddResource("tool:///parameters", document)); err != nil {
		return nil, err
	}
	return compiler.Compile("tool:///parameters")
}

func accepts(oracle *jsonschema.Schema, text string) bool {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	return err == nil && oracle.Validate(value) == nil
}

func TestVerdictsAreThoseOfAnotherValidator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 10 {
			source, values := RandomCase(random)
			oracle, err := oracleOf(source)
			schema, forArguments := ForResult([]byte(source)), New([]byte(source))
			if err != nil || schema.Err() != nil {
				t.Fatalf("%s: %v, %v", source, err, schema.Err())
			}
			for _, value := range values {
				err := schema.Check(t.Context(), []byte(value))
				if invalid, _ := errors.AsType[*InvalidError](err); (err == nil) != accepts(oracle, value) || err != nil && len(invalid.Problems) == 0 {
					t.Fatalf("%s on %s: got %v", source, value, err)
				}
				strict, strictErr := forArguments.Prepare([]byte(value))
				repaired, err := forArguments.Repair(t.Context(), []byte(value))
				if strictErr == nil && !bytes.Equal(strict, repaired) || err == nil && !strings.Contains(source, "default") && !accepts(oracle, string(repaired)) {
					t.Fatalf("%s: %s was repaired to %s", source, value, repaired)
				}
			}
		}
	})
}

func TestFormatsAreThoseOfAnotherValidator(t *testing.T) {
	texts := strings.Fields(`2024-02-29 2026-02-29 2026-1-01 14:30:00Z 14:30:00 24:00:00Z 23:59:60Z 15:59:60.5-08:00 12:00:60Z 2026-03-31T14:30:00.25+02:00
		2026-03-31t14:30:00z 2026-03-31T14:30 P1DT12H P2W P PT P1H P1Y2W a@example.com a..b@example.com "a@b"@example.com a@[127.0.0.1] a@-b @ example.com a_b.com
		127.0.0.1 127.0.0.01 ::1 fe80::1%eth0 https://example.com/a?b#c //example.com \\a urn:a:b /a/~0 /a/~2 0# 1/a 01/a ( ^a+$
		2eb8aa08-aa98-11ea-b4aa-73b441d16380 2eb8aa08aa9811eab4aa73b441d16380`)
	for name := range strings.FieldsSeq("date time date-time duration email hostname ipv4 ipv6 uri uri-reference uuid json-pointer relative-json-pointer") {
		source := `{"$schema":"http://json-schema.org/draft-07/schema#","format":"` + name + `"}`
		oracle, err := oracleOf(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range texts {
			quoted, _ := json.Marshal(text)
			if err := ForResult([]byte(source)).Check(t.Context(), quoted); (err == nil) != accepts(oracle, string(quoted)) {
				t.Errorf("%s as %s: got %v", text, name, err)
			}
		}
	}
}

// judgeSyntax holds the scanner to another parser, within the limits that only the scanner has.
func judgeSyntax(t interface{ Fatalf(string, ...any) }, text []byte) {
	var s scanner
	refused := s.scan(text, reading{})
	if refused != nil && (strings.Contains(refused.reason, "limit") || strings.HasPrefix(refused.reason, "the number")) {
		return
	}
	// The other parser takes all lone surrogates for one character.
	mayRepeat := bytes.Contains(bytes.ToLower(text), []byte(`\ud`))
	valid := utf8.Valid(text) && jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(mayRepeat))
	if (refused == nil) != valid && (!mayRepeat || refused == nil || refused.reason != "appears twice") {
		t.Fatalf("%q: got %v", text, refused)
	}
}

func TestSyntaxIsThatOfAnotherParser(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := generator{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))}
		const slips = "\"\\,:[]{}0-+.eEu \n\x00\x1f\x7f\x80\xc3ab"
		for range 500 {
			text := []byte(`{"a":` + g.value(2) + `,"b":"a longer text, \n with ä in it"}`)
			for range g.IntN(3) {
				at := g.IntN(len(text))
				text = bytes.Join([][]byte{text[:at], text[at+g.IntN(2):]}, []byte{slips[g.IntN(len(slips))]}[:g.IntN(2)])
			}
			judgeSyntax(t, text)
		}
	})
}

func FuzzPrepare(f *testing.F) {
	f.Add(`{"properties":{"a":{"default":1,"items":{"$ref":"#"}}}}`, `{"a":[{},{"a":2}]}`)
	f.Add(`{"type":"object"}`, `{"\u00e4":[1e2,true,null,"\n\ud83d",0.10000000000000001]}`)
	f.Add(`{"$dynamicAnchor":"a","oneOf":[{"required":["n"]},{"patternProperties":{"^n":{"$dynamicRef":"#a"}}}],"properties":{"n":{"type":"integer"}}}`, `{"n":"1","m":null}`)
	g := generator{rand.New(rand.NewPCG(1, 2)), true}
	for range 20 {
		f.Add(g.schema(3, `"#"`), g.byName(func() string { return g.value(2) }))
	}
	f.Fuzz(func(t *testing.T, schema, arguments string) {
		judgeSyntax(t, []byte(arguments))
		prepared, err := ForWorker([]byte(schema)).Repair(t.Context(), []byte(arguments))
		if invalid, ok := errors.AsType[*InvalidError](err); ok && len(invalid.Problems) > 0 {
			return
		}
		if again, _ := ForWorker(nil).Prepare(prepared); err != nil || !json.Valid(prepared) || !bytes.Equal(again, prepared) {
			t.Fatalf("%q became %q, %v", arguments, prepared, err)
		}
	})
}
