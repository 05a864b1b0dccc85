package addon

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func TestManifestRules(t *testing.T) {
	const tool = `{"name":"t","description":"d","inputSchema":{"properties":{"a":{}}}`
	for fields, want := range map[string]string{
		`"other":1,"hosts":false,"commands":{"list":{}},"deadline_seconds":120`: "",
		`"tools":[` + tool + `,"host":"a","needs":["later"]}]`:                  "",

		`"aamio_addon":3,"process":1`:              "contract 3",
		`"aamio_addon":2.0`:                        "",
		`"aamio_addon":"2"`:                        "aamio_addon must be a number",
		`"aamio_addon":null`:                       "aamio_addon is missing",
		`"name":"Hello"`:                           "name must be",
		`"name":"-a"`:                              "name must be",
		`"name":"a/b"`:                             "name must be",
		`"name":"run"`:                             "name must be",
		`"name":"` + strings.Repeat("a", 33) + `"`: "name must be",
		`"version":""`:                             "version must be",
		`"version":1`:                              "version must be a string",
		`"process":{}`:                             "process must be",
		`"process":"a.js"`:                         "process must be",
		`"process":{"python":"-c"}`:                "process.python",
		`"process":{"php":"../a.php"}`:             "process.php",
		`"process":{"node":"/a.js"}`:               "process.node",
		`"process":{"command":"sh a"}`:             "process.command",
		`"process":{"command":[]}`:                 "process.command",
		`"deadline_seconds":0`:                     "deadline_seconds",
		`"deadline_seconds":121`:                   "deadline_seconds",
		`"environment":["A=b"]`:                    "not a variable's name",
		`"environment":["sidecar_api_key"]`:        "the sidecar's own",
		`"hosts":true,"commands":{"allow":{}}`:     "allow is taken",
		`"commands":{"two words":{}}`:              "one word",

		`"commands":{"c":{"arguments":[{"name":"--help"}]}}`:                 "arguments[0].name",
		`"commands":{"c":{"arguments":[{"name":"--a-b"},{"name":"a_b"}]}}`:   "another argument is named a_b",
		`"commands":{"c":{"arguments":[{"name":"a","subject":"stranger"}]}}`: "subject must be",

		`"tools":[{"name":"t","description":"d","inputSchema":{"type":"array"}}]`: "inputSchema",
		`"tools":[{"name":"t","inputSchema":{}}]`:                                 "description",
		`"tools":[` + tool + `,"host":"b"}]`:                                      `no property "b"`,
		`"tools":[` + tool + `},{"name":"aamio_addon_a_t"}]`:                      "another tool is named aamio_addon_a_t",
	} {
		var manifest map[string]jsontext.Value
		check(t, json.Unmarshal([]byte(`{"aamio_addon":2,"name":"a","version":"1","process":{"node":"a.js"}}`), &manifest))
		check(t, json.Unmarshal([]byte("{"+fields+"}"), &manifest))
		_, _, err := parseManifest(encode(manifest))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func FuzzManifest(f *testing.F) {
	for _, dir := range []string{"testdata/lab", "examples/python/aamio_hello", "examples/php"} {
		f.Add([]byte("\uFEFF" + strings.ReplaceAll(read(f, dir+"/"+manifestFile), "\n", "\r\n")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _, err := parseManifest(data)
		if err != nil {
			return
		}
		if strings.ContainsAny(m.Name, `./\`) || len(m.processes) == 0 {
			t.Errorf("accepted the name %q with %d processes", m.Name, len(m.processes))
		}
		for _, entry := range m.processes {
			if len(entry.arguments) == 0 || entry.arguments[0] == "" {
				t.Errorf("accepted an empty process.%s", entry.runtime)
			}
		}
	})
}
