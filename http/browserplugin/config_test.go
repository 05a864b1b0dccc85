package browserplugin_test

import (
	"strings"
	"testing"
)

func settings(properties object) object {
	return object{"configuration": object{"properties": properties}}
}

func TestConfigIsCheckedAndReplaced(t *testing.T) {
	s := start(t, t.TempDir())
	s.install(plugin("a", settings(object{
		"units": object{"type": "string", "enum": []string{"mm", "in"}, "default": "mm"},
		"depth": object{"type": "number", "minimum": 0, "maximum": 10, "title": "Depth"},
		"code":  object{"type": "string", "pattern": `^(?!G0$)G\d+$`},
		"on":    object{"type": "boolean"},
	}))).expect(201)
	s.send("GET /a/config", "").is("{}")
	s.send("POST /a/config", `{"on":true}`).is(`{"on":true}`)
	const good = `{"depth":10,"code":"G1","other":12345678901234567890}`
	s.send("PUT /a/config", good).is(good)
	for body, cause := range map[string]string{
		`{"units":"cm"}`: "units: ", `{"depth":-0.1}`: "depth: ", `{"depth":11}`: "depth: ", `{"depth":"1"}`: "depth: ", `{"depth":1e999}`: "depth",
		`{"code":"G0"}`: "code: ", `{"on":null}`: "on: ", `{"on":1,"on":true}`: "twice", `[]`: "an object", `null`: "an object", ``: "empty",
	} {
		s.send("PUT /a/config", body).expect(400, cause, `"details":[`)
	}
	s.send("PUT /a/config", `{"x":"`+strings.Repeat("x", 1<<20)+`"}`).expect(413)
	s.send("PATCH /a/update", `{"config":{"depth":11}}`).expect(400, "depth: ")

	stricter := manifest("a", settings(object{"depth": object{"type": "number", "maximum": 5}}))
	s.send("PUT /a/update", `{"manifest":`+stricter+`}`).expect(400, "depth: ")
	s.send("GET /a/config", "").is(good)
	s.send("PUT /a/update", `{"manifest":`+stricter+`,"config":{"depth":5}}`).expect(200)
}

func TestASettingThatCannotBeCheckedIsRefused(t *testing.T) {
	s := start(t, t.TempDir())
	for _, declared := range []object{{}, {"type": "colour"}, {"type": "string", "pattern": "("}, {"type": "number", "minimum": "1"}} {
		s.install(plugin("a", settings(object{"x": declared}))).expect(400, "configuration.properties.x: ")
	}
}
