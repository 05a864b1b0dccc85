package addon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func find(t testing.TB, r *Registry, name string) *Addon {
	t.Helper()
	a, err := r.Find(name)
	check(t, err)
	return a
}

func TestConsentFollowsTheFiles(t *testing.T) {
	r, a := openLab(t, Config{})
	call := func(a *Addon) error {
		_, err := r.RunCommand(t.Context(), a, "stateless", nil)
		return err
	}
	write(t, filepath.Join(a.Dir, "__pycache__", "x.pyc"), "cache")
	check(t, call(a))

	write(t, filepath.Join(a.Dir, "extra.sh"), "new")
	wantReason(t, call(a), "addon_changed", "sidecar addon enable lab")
	if state := find(t, r, "lab").State; state != Changed {
		t.Errorf("state = %s", state)
	}
	renewed := enable(t, r, "lab")
	check(t, call(renewed))
	wantReason(t, call(a), "addon_changed", "") // an approval of the old code must not run the new

	check(t, New(r.config).Disable("lab"))
	wantReason(t, call(renewed), "addon_disabled", "sidecar addon enable lab")
}

func TestNamingAnAddonByHandIsNoConsent(t *testing.T) {
	r, a := openLab(t, Config{})
	write(t, r.choicesPath(), "\uFEFF{\"note\": 1.50,\r\n\"enabled\": [\"other/one\", "+string(encode(a.Package))+"]}\r\n")
	wantReason(t, find(t, r, "lab").Refusal(), "addon_changed", "no consent")
	enable(t, r, "lab")
	if saved := read(t, r.choicesPath()); !strings.Contains(saved, `"note": 1.50`) || !strings.Contains(saved, "other/one") {
		t.Errorf("enabling lost something: %s", saved)
	}
}

func TestProbe(t *testing.T) {
	need(t, "sh")
	t.Setenv("LAB_SCRIPT", "declared")
	dir := copyOf(t, "testdata/lab")
	r := open(t, Config{}, dir)
	const right = `echo '{"result":{"ok":true,"name":"lab","version":"1.0","aamio_addon":2}}'`
	for _, wrong := range []string{"exit 1", strings.Replace(right, "1.0", "1.1", 1), strings.Replace(right, "true", "false", 1), `echo '{"result":true}'`} {
		write(t, filepath.Join(dir, "lab.sh"), wrong)
		_, err := r.Enable(t.Context(), "lab")
		wantReason(t, err, Failed, "")
	}
	write(t, filepath.Join(dir, "lab.sh"), right+`; echo >>"$0"`)
	_, err := r.Enable(t.Context(), "lab")
	wantReason(t, err, "addon_changed", "during the probe")
	if isFile(r.choicesPath()) {
		t.Error("a failed probe was recorded")
	}
	write(t, filepath.Join(dir, "lab.sh"), `test -z "$LAB_SCRIPT" && grep -q '"state_dir":null,"deadline_seconds":20' && `+right)
	enable(t, r, "lab")
}

func TestDisableWorksOnBrokenAndMissing(t *testing.T) {
	for state, damage := range map[State]func(dir string){
		Broken:      func(dir string) { write(t, filepath.Join(dir, manifestFile), "{") },
		Unsupported: func(dir string) { check(t, os.Remove(filepath.Join(dir, manifestFile))) },
		Missing:     func(dir string) { check(t, os.RemoveAll(dir)) },
	} {
		r, a := openLab(t, Config{})
		damage(a.Dir)
		_, err := r.Enable(t.Context(), "lab")
		wantReason(t, err, "addon_"+string(state), "")
		check(t, r.Disable("lab"))
		if saved := strings.Join(strings.Fields(read(t, r.choicesPath())), ""); saved != `{"version":1,"enabled":[]}` {
			t.Errorf("%s: addons.json is %s", state, saved)
		}
	}
}

func TestAnEnabledFolderStaysFound(t *testing.T) {
	r, a := openLab(t, Config{})
	elsewhere := open(t, Config{DataDir: r.config.DataDir})
	_, err := elsewhere.RunCommand(t.Context(), find(t, elsewhere, "lab"), "stateless", nil)
	check(t, err)
	write(t, filepath.Join(a.Dir, "new"), "")
	wantReason(t, find(t, elsewhere, "lab").Refusal(), "addon_changed", "")
	enable(t, elsewhere, "lab")

	twin := copyOf(t, "testdata/lab")
	moved := open(t, Config{DataDir: r.config.DataDir}, twin)
	enable(t, moved, "lab")
	if listed, err := moved.List(); len(listed) != 1 || listed[0].Dir != twin {
		t.Errorf("a namesake that is named and enabled must take its place: %s, %v", encode(listed), err)
	}
}

func TestMalformedChoicesAreKept(t *testing.T) {
	r, a := openLab(t, Config{})
	for _, content := range []string{``, `{"enabled":["a",]}`, `[]`, `{"enabled":"lab"}`} {
		write(t, r.choicesPath(), content)
		_, enableErr := r.Enable(t.Context(), "lab")
		_, callErr := r.RunCommand(t.Context(), a, "stateless", nil)
		listed, listErr := r.List()
		for _, err := range []error{enableErr, callErr, listErr, r.Disable("lab")} {
			if err == nil || !strings.Contains(err.Error(), "addons.json:1:") {
				t.Errorf("%q: %v", content, err)
			}
		}
		if pick(listed, "lab").State != Disabled || read(t, r.choicesPath()) != content {
			t.Errorf("%q: lab must be listed as disabled, and the file kept", content)
		}
	}
}

func TestDataDirectoryInsideTheAddon(t *testing.T) {
	need(t, "sh")
	dir := copyOf(t, "testdata/lab")
	r := open(t, Config{DataDir: filepath.Join(dir, "var", "data")}, dir)
	a := enable(t, r, "lab")
	for range 2 {
		_, err := r.RunCommand(t.Context(), a, "echo", map[string]string{"word": "x"})
		check(t, err)
	}
}

func TestANewcomerDisplacesNobody(t *testing.T) {
	r, a := openLab(t, Config{})
	twin, overlap := copyOf(t, "testdata/lab"), copyOf(t, "testdata/lab")
	replace(t, filepath.Join(a.Dir, manifestFile), `"name": "echo"`, `"name": "x_echo"`)
	replace(t, filepath.Join(overlap, manifestFile), `"name": "lab"`, `"name": "lab_x"`)
	enable(t, r, "lab")
	t.Setenv("AAMIO_ADDONS", twin+","+overlap+","+a.Dir)
	_, err := r.Enable(t.Context(), twin)
	wantReason(t, err, "addon_broken", "the name lab is taken")
	_, err = r.Enable(t.Context(), "lab_x")
	wantReason(t, err, "addon_broken", "aamio_addon_lab_x_echo is taken")
	if found := find(t, r, "lab"); found.Dir != a.Dir || found.State != Enabled {
		t.Errorf("lab is %s in %s", found.State, found.Dir)
	}
}
