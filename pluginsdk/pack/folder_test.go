package pack

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// project writes a plugin on the Node platform. Content that starts with "-> " makes a link to that name.
func project(t testing.TB, content files) string {
	dir := t.TempDir()
	files{"index.js": "", "plugin.json": strings.Replace(source("1.0.0", false)["plugin.json"], "{", `{"platform":"node",`, 1)}.Write(t, dir)
	return withLinks(t, dir, content)
}

func withLinks(t testing.TB, dir string, content files) string {
	for name, text := range content {
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			relative, err := filepath.Rel(path.Dir(name), target)
			must(t, errors.Join(err, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o755), os.Symlink(relative, filepath.Join(dir, name))))
		} else {
			files{name: text}.Write(t, dir)
		}
	}
	return dir
}

func needed(t testing.TB, dir string, sources ...string) *Package {
	t.Helper()
	p, err := ReadNeeded(dir, func(*pluginsdk.Manifest) ([]string, error) { return append(sources, "index.js"), nil }, filepath.Join(dir, "state"))
	must(t, err)
	return p
}

func (p *Package) namesLike(suffix string) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.files.Sums())), func(name string) bool { return !strings.HasSuffix(name, suffix) })
	return strings.NewReplacer(suffix, "", "node_modules/", "").Replace(strings.Join(names, " "))
}

func TestWhatOnlyDevDependenciesBringIsLeftOut(t *testing.T) {
	tree := files{
		"package.json":                                      "\ufeff" + `{"dependencies":{"lib":"1"},"devDependencies":{"lib":"1","tsc":"1","runner":"1","@fonts/mono":"1","@fonts/sans":"1"}}`,
		"node_modules/lib/package.json":                     `{"dependencies":{"shared":"1"},"peerDependencies":{"peer":"1","tsc":"1"},"peerDependenciesMeta":{"tsc":{"optional":true}},"devDependencies":{"runner":"1"}}`,
		"node_modules/runner/package.json":                  `{"dependencies":{"shared":"1","peer":"1","colors":"1","own":"1"},"optionalDependencies":{"absent":"1"}}`,
		"node_modules/runner/node_modules/own/package.json": `{"dependencies":[]}`,
		"node_modules/tsc/package.json":                     `{}`,
		"node_modules/shared/package.json":                  `{}`,
		"node_modules/peer/package.json":                    `{}`,
		"node_modules/colors/package.json":                  `not JSON`,
		"node_modules/by-hand/package.json":                 `{}`,
		"node_modules/@fonts/mono/package.json":             `{}`,
		"node_modules/@fonts/sans/package.json":             `{}`,
	}
	const always = "by-hand lib peer shared"
	for _, c := range []struct{ code, imported, more string }{
		{},
		{imported: "node_modules/runner/index.js", more: "colors runner runner/own"},
		{imported: "node_modules/colors/package.json", more: "colors"},
		{code: `/* c */ read("./node_modules/@fonts/mono/a.ttf")`, more: "@fonts/mono"},
		{code: `read(join(__dirname, 'node_modules', 'tsc', name))`, more: "tsc"},
		{code: "read(`node_modules/@fonts/${family}/a.ttf`)", more: "@fonts/mono @fonts/sans"},
		{code: `read(join("node_modules", name))`, more: "@fonts/mono @fonts/sans colors runner runner/own tsc"},
		{code: "// node_modules/tsc/a.js\r\nvar a = __commonJS({\n  \"node_modules/runner/a.js\"(exports, module) {\n"},
	} {
		tree["index.js"] = c.code
		got := needed(t, project(t, tree), strings.Fields(c.imported)...).namesLike("/package.json")
		want := strings.Fields(always + " " + c.more)
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(strings.FieldsSeq(got))); diff != "" {
			t.Errorf("%+v: %s", c, diff)
		}
	}
	if got := strings.Join(needed(t, project(t, tree)).LeftOut, " "); got != "@fonts/mono @fonts/sans runner tsc" {
		t.Errorf("it says that it left out %s", got)
	}
	if got := folder(t, merged(source("1.0.0", false), tree)).namesLike("/package.json"); len(strings.Fields(got)) != 10 {
		t.Errorf("without the sources, it kept only %s", got)
	}
}

func merged(into, more files) files {
	maps.Copy(into, more)
	return into
}

func TestZipFilesStayIfTheyAreData(t *testing.T) {
	tree := files{"forms.zip": "", "old.zip": string(signed(t, source("1.0.0", false), alice).Zip(t)), "node_modules/lib/fonts.zip": ""}
	for _, c := range []struct{ code, imported, want string }{
		{`rows.zip(columns)`, "", "lib/fonts"},
		{``, "forms.zip", "forms lib/fonts"},
		{`read(name + ".zip")`, "", "forms lib/fonts"},
	} {
		tree["index.js"] = c.code
		if got := needed(t, project(t, tree), strings.Fields(c.imported)...).namesLike(".zip"); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestLinksBringNothingThatIsLeftOut(t *testing.T) {
	dir := project(t, files{
		"state/keys/index.js": "", ".ssh/index.js": "", "libs/geo/index.js": "", "libs/geo/.env": "",
		"node_modules/keys": "-> state/keys", "node_modules/ssh": "-> .ssh", "node_modules/above": "-> ..", "node_modules/gone": "-> gone",
		"node_modules/self": "-> .", "node_modules/geo": "-> libs/geo", "libs/geo/node_modules/geo": "-> libs/geo",
	})
	want := []string{"index.js", "libs/geo/index.js", "node_modules/geo/index.js", "plugin.json"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(needed(t, dir).files.Sums()))); diff != "" {
		t.Error(diff)
	}
}

func TestAPackageThatIsImportedWithoutBeingDeclaredStays(t *testing.T) {
	dir := project(t, files{
		"package.json":     `{"dependencies":{"lib":"1"}}`,
		"node_modules/lib": "-> node_modules/.pnpm/lib@1/node_modules/lib",
		"node_modules/.pnpm/lib@1/node_modules/lib/index.js":     "",
		"node_modules/.pnpm/lib@1/node_modules/added":            "-> node_modules/.pnpm/added@1/node_modules/added",
		"node_modules/.pnpm/added@1/node_modules/added/index.js": "",
		"node_modules/.pnpm/node_modules/@a/b":                   "-> node_modules/.pnpm/@a+b@1/node_modules/@a/b",
		"node_modules/.pnpm/@a+b@1/node_modules/@a/b/index.js":   "",
	})
	if got := needed(t, dir, "node_modules/.pnpm/node_modules/@a/b/index.js").namesLike("/index.js"); got != "@a/b added lib" {
		t.Errorf("got %s", got)
	}
}

// Random packages in two versions each, with cycles, as pnpm installs them.
func TestEachImportFindsTheSameVersionWithoutLinks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 15 {
		home := func(id string) string { return "node_modules/.pnpm/" + id + "/node_modules/" + id[:1] }
		tree, wants := files{}, map[string][]string{}
		for _, id := range []string{"plugin", "a1", "a2", "b1", "b2", "c1", "c2"} {
			folder, holder := home(id), path.Dir(home(id))
			if id == "plugin" {
				folder, holder = ".", "node_modules"
			}
			var declared []string
			for _, name := range []string{"a", "b", "c"} {
				if version := random.IntN(3); version > 0 && name != id[:1] {
					wanted := fmt.Sprint(name, version)
					tree[holder+"/"+name], wants[id], declared = "-> "+home(wanted), append(wants[id], wanted), append(declared, `"`+name+`":"*"`)
				}
			}
			tree[path.Join(folder, "package.json")], tree[path.Join(folder, "id")] = `{"dependencies":{`+strings.Join(declared, ",")+`}}`, id
		}
		p, err := ReadFolder(project(t, tree))
		if errors.Is(err, archive.ErrTooLarge) {
			continue // versions that need each other in a ring have no layout without links
		} else if err != nil {
			t.Fatal(err)
		}
		idAt := func(folder string) string {
			id, _ := p.files.ReadFile(path.Join(folder, "id"), 10)
			return string(id)
		}
		for name := range p.files.Sums() {
			if path.Base(name) != "id" {
				continue
			}
			for _, wanted := range wants[idAt(path.Dir(name))] {
				found := ""
				for from := name; found == "" && from != "."; {
					from = path.Dir(from)
					found = idAt(path.Join(from, "node_modules", wanted[:1]))
				}
				if found != wanted {
					t.Fatalf("%s finds %q, and needs %s", name, found, wanted)
				}
			}
		}
	}
}

func TestAdviceInAWorkspace(t *testing.T) {
	root := withLinks(t, t.TempDir(), files{
		"plugins/gear/package.json": `{"dependencies":{"ms":"2","@shop/geo":"*"}}`, "node_modules/ms/index.js": "",
		"node_modules/@shop/geo": "-> libs/geo", "libs/geo/package.json": `{"dependencies":{"base":"*"}}`,
		"node_modules/base": "-> libs/my base", "libs/my base/package.json": `{}`,
	})
	advise := func(specifier string) string {
		problems := pluginsdk.Problems{{Message: fmt.Sprintf("cannot import %q: it is not there", specifier), Suggestion: "install it"}}
		return WithWorkspaceAdvice(filepath.Join(root, "plugins/gear"), problems).Error()
	}
	for specifier, want := range map[string]string{"ms/index.js": `--no-save ../../libs/geo '../../libs/my base'"`, "mss": "install it"} {
		if got := advise(specifier); !strings.Contains(got, want) {
			t.Errorf("%s: %s", specifier, got)
		}
	}
	files{"pnpm-workspace.yaml": ""}.Write(t, root)
	if got := advise("@shop/geo"); !strings.Contains(got, "pnpm --filter . deploy") {
		t.Error(got)
	}
}
