package pluginsdk_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

type manifestCase struct {
	Name         string         `json:"name"`
	Set          map[string]any `json:"set"`
	Problems     []string       `json:"problems"`
	Entry        string         `json:"entry"`
	BeyondSchema bool           `json:"beyondSchema"`
	text         []byte
}

func manifestCases(t testing.TB) []manifestCase {
	var table struct {
		Base  map[string]any `json:"base"`
		Cases []manifestCase `json:"cases"`
	}
	if err := jsonfile.Load("testdata/contract/manifest.cases.json", &table); err != nil {
		t.Fatal(err)
	}
	for i, c := range table.Cases {
		fields := maps.Clone(table.Base)
		maps.Copy(fields, c.Set)
		maps.DeleteFunc(fields, func(_ string, value any) bool { return value == "<absent>" })
		table.Cases[i].text, _ = json.MarshalIndent(fields, "", "  ")
	}
	return table.Cases
}

func problemsOf(text string) pluginsdk.Problems {
	_, err := pluginsdk.ParseManifest([]byte(text))
	problems, _ := errors.AsType[pluginsdk.Problems](err)
	return problems
}

func TestManifestRules(t *testing.T) {
	for _, c := range manifestCases(t) {
		var fields []string
		for _, problem := range problemsOf(string(c.text)) {
			fields = append(fields, problem.Field)
		}
		if diff := cmp.Diff(c.Problems, fields, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
			t.Errorf("%s: refused fields differ:\n%s", c.Name, diff)
		} else if manifest, _ := pluginsdk.ParseManifest(c.text); c.Entry != "" && manifest.Entry != c.Entry {
			t.Errorf("%s: entry is %q, want %q", c.Name, manifest.Entry, c.Entry)
		}
	}
}

const typical = `{
  "id": "com.example.gear",
  "name": "Gear",
  "version": "1.0.0",
  "apiVersion": "1",
  "entry": "index.js",
  "capabilities": ["ai:tool"],
  "contributes": {
    "aiTools": [
      {
        "id": "pitch",
        "description": "Gives the pitch diameter.",
        "kind": "read",
        "parameters": { "type": "object", "properties": { "teeth": { "maximum": 1.0e3 } } },
        "entry": "pitch"
      }
    ]
  }
}`

func TestManifestAsPeopleSaveIt(t *testing.T) {
	want := &pluginsdk.Manifest{
		ID: "com.example.gear", Name: "Gear", Version: "1.0.0", APIVersion: "1", Entry: "index.js", Capabilities: []pluginsdk.Capability{"ai:tool"},
		Contributes: pluginsdk.Contributions{AITools: []pluginsdk.AITool{{
			ID: "pitch", Description: "Gives the pitch diameter.", Kind: "read", Entry: "pitch",
			Parameters: []byte(`{"type":"object","properties":{"teeth":{"maximum":1.0e3}}}`),
		}}},
	}
	for name, text := range map[string]string{
		"clean":         typical,
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(typical, "\n", "\r\n"),
		"UTF-16":        "\xff\xfe" + strings.Join(strings.Split(typical, ""), "\x00") + "\x00",
		"repeated keys": strings.Replace(typical, "{", `{"//": "a", "//": "b", "name": "Old",`, 1),
	} {
		got, err := pluginsdk.ParseManifest([]byte(text))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestManifestMessages(t *testing.T) {
	for _, c := range [][3]string{
		{`"ai:tool"`, `"ai:tools"`, `plugin.json:7:20: capabilities[0]: "ai:tools" is not a capability (did you mean "ai:tool"?)`},
		{`"ai:tool"`, `"network"`, `use one of ai:tool, drawing:read`},
		{`"1.0.0"`, `"v1.2"`, `did you mean "1.2.0"?`},
		{`"apiVersion": "1"`, `"apiVersion": 1`, `plugin.json:5:17: apiVersion: must be a string, not a number (write "1", in quotes)`},
		{`"description"`, `"descriptiom"`, `plugin.json:12:24: contributes.aiTools[0].description: is required (found "descriptiom": did you mean "description"?)`},
		{`"id": "pitch"`, `"id": "pitchCircle"`, `did you mean "pitch_circle"?`},
		{`com.example.gear`, `com.example.Spur_gear`, `did you mean "com.example.spur-gear"?`},
		{`"entry": "pitch"`, `"entry": "pitch",`, `plugin.json:15:25: JSON allows no comma before a closing bracket`},
		{typical, `{"id": "x", "main": "a.js", "permissions": []}`, "the manifest of a browser plugin"},
		{typical, `{"aamio_addon": 2, "name": "x"}`, "the manifest of an add-on"},
		{typical, `[]`, "must be an object, not an array"},
		{typical, typical + strings.Repeat(" ", 1<<20), "over the limit of 1 MiB"},
	} {
		problems := problemsOf(strings.Replace(typical, c[0], c[1], 1))
		if len(problems) != 1 || !strings.Contains(problems.Error(), c[2]) {
			t.Errorf("got %q, want one problem with %q", problems.Error(), c[2])
		}
	}
}

func TestProblemsCarryTheirSourceLineAndAreBounded(t *testing.T) {
	problems := problemsOf("\ufeff" + strings.NewReplacer("\n", "\r\n", `"Gear"`, `""`).Replace(typical))
	if len(problems) != 1 || problems[0].Source != `  "name": "",` || problems[0].Line != 3 {
		t.Errorf("got %#v", problems)
	}
	if problems = problemsOf(strings.Replace(typical, `"ai:tool"`, strings.Repeat("0,", 50_000)+"0", 1)); len(problems) != 101 {
		t.Errorf("got %d problems", len(problems))
	}
}

func TestReadManifestNamesWhatTheFolderHolds(t *testing.T) {
	for file, want := range map[string]string{"manifest.json": "browser plugin", "aamio-addon.json": "process add-on", "index.js": "has no plugin.json"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := pluginsdk.ReadManifest(dir); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add([]byte(typical))
	f.Add([]byte(strings.Replace(typical, `"type"`, `"type": 1, "type"`, 1)))
	for _, c := range manifestCases(f) {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		manifest, err := pluginsdk.ParseManifest(data)
		if err != nil {
			if problems, _ := errors.AsType[pluginsdk.Problems](err); len(problems) == 0 || problems[0].Line == 0 {
				t.Fatalf("no line in %v", err)
			}
			return
		}
		if !filepath.IsLocal(manifest.Entry) || !filepath.IsLocal(manifest.ID) || slices.Contains(strings.Split(manifest.Entry, "/"), "..") {
			t.Fatalf("%q in %q leaves the folder", manifest.Entry, manifest.ID)
		}
		text, _ := json.Marshal(manifest)
		if err := jsonfile.Decode(text, new(pluginsdk.Manifest)); err != nil {
			t.Fatalf("%s is not strict JSON: %v", text, err)
		}
		if _, err := pluginsdk.ParseManifest(text); err != nil {
			t.Fatalf("%s does not parse again: %v", text, err)
		}
	})
}

func BenchmarkParseManifest(b *testing.B) {
	data := []byte(typical)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := pluginsdk.ParseManifest(data); err != nil {
			b.Fatal(err)
		}
	}
}
