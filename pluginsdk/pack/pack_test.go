package pack

import (
	"archive/zip"
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
)

type files = archivetest.Files

const id = "com.example.gear"

var (
	must  = archivetest.Must
	alice = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, 32))
	bob   = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{2}, 32))
)

func source(version string, dev bool) files {
	return files{
		"plugin.json":  fmt.Sprintf(`{"id":%q,"name":"Gear","version":%q,"apiVersion":"1","entry":"index.js","capabilities":[],"dev":%v}`, id, version, dev),
		"index.js":     "// " + version + "\n",
		"lib/teeth.js": "",
	}
}

func folder(t *testing.T, content files) *Package {
	t.Helper()
	p, err := ReadFolder(content.Write(t, t.TempDir()))
	must(t, err)
	return p
}

// signed returns the files of a signed archive, for a test to tamper with.
func signed(t *testing.T, content files, key ed25519.PrivateKey) files {
	t.Helper()
	data, err := folder(t, content).Archive(key)
	must(t, err)
	index, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	return archivetest.Read(t, index)
}

// open reads an archive as someone who trusts alice and bob.
func open(t *testing.T, content files) (*Package, error) {
	dir := files{"p.zip": string(content.Zip(t))}.Write(t, t.TempDir())
	ring := keyring.Open(dir)
	must(t, errors.Join(ring.Trust("alice", keyring.Public(alice)), ring.Trust("bob", keyring.Public(bob))))
	return ReadArchive(filepath.Join(dir, "p.zip"), ring)
}

func release(t *testing.T, version string, key ed25519.PrivateKey) *Package {
	t.Helper()
	if key == nil {
		return folder(t, source(version, true))
	}
	p, err := open(t, signed(t, source(version, false), key))
	must(t, err)
	return p
}

// The expected file was made with sha256sum and Node's crypto.sign, from the description in docs/packages.md.
func TestSignatureFormat(t *testing.T) {
	want, err := os.ReadFile("testdata/plugin.sig.json")
	must(t, err)
	if diff := cmp.Diff(string(want), signed(t, source("1.0.0", false), alice)[signatureFile]); diff != "" {
		t.Error(diff)
	}
}

func TestPackingIsReproducibleAndLeavesSecretsOut(t *testing.T) {
	want, err := folder(t, source("1.0.0", false)).Archive(alice)
	must(t, err)

	dir := source("1.0.0", false).Write(t, t.TempDir())
	files{".env": "SECRET", ".git/HEAD": "", "old.zip": "", "out.pkg": "", "state/keys/own.json": "", "lib/Thumbs.db": "", signatureFile: ""}.Write(t, dir)
	index := filepath.Join(dir, "index.js")
	must(t, errors.Join(os.Chmod(index, 0o700), os.Chtimes(index, time.Time{}, time.Unix(1e9, 0))))
	p, err := ReadFolder(dir, filepath.Join(dir, "out.pkg"), filepath.Join(dir, "state"))
	must(t, err)
	if got, err := p.Archive(alice); !bytes.Equal(got, want) {
		t.Errorf("packed %v: %v", slices.Sorted(maps.Keys(p.files.Sums())), err)
	}
}

func TestAPackageSurvivesBeingZippedAgain(t *testing.T) {
	again := files{"__MACOSX/gear/._index.js": "junk", "gear/.DS_Store": "junk"}
	for name, content := range signed(t, source("1.0.0", false), alice) {
		again[`gear\`+strings.ReplaceAll(name, "/", `\`)] = content
	}
	if p, err := open(t, again); err != nil || p.Signer.Name != "alice" {
		t.Errorf("got %v, %v", p, err)
	}
}

func TestTamperedPackagesAreRefused(t *testing.T) {
	replace := func(old, with string) func(files) {
		return func(f files) { f[signatureFile] = strings.Replace(f[signatureFile], old, with, 1) }
	}
	other := source("6.6.6", false)
	for name, c := range map[string]struct {
		tamper func(files)
		want   string
	}{
		"edited":        {func(f files) { f["index.js"] += " " }, "files changed"},
		"added":         {func(f files) { f[".hidden.js"] = "" }, "files changed"},
		"removed":       {func(f files) { delete(f, "lib/teeth.js") }, "files changed"},
		"renamed":       {func(f files) { delete(f, "lib/teeth.js"); f["lib/tooth.js"] = "" }, "files changed"},
		"another key":   {replace(keyring.Public(alice).String(), keyring.Public(bob).String()), "did not sign"},
		"no signature":  {func(f files) { delete(f, signatureFile) }, "not signed"},
		"not JSON":      {replace("{", ""), "signature is not valid"},
		"empty":         {func(f files) { f[signatureFile] = "{}" }, "signature is not valid"},
		"newer format":  {replace(`"version": 1`, `"version": 2`), "upgrade the sidecar"},
		"browser":       {func(f files) { delete(f, "plugin.json"); f["manifest.json"] = "{}" }, "browser plugin"},
		"unknown key":   {func(f files) { maps.Copy(f, signed(t, other, ed25519.NewKeyFromSeed(make([]byte, 32)))) }, "not trusted"},
		"digest redone": {func(f files) { replace(folder(t, f).Digest, folder(t, other).Digest)(f); maps.Copy(f, other) }, "did not sign"},
	} {
		content := signed(t, source("1.0.0", false), alice)
		c.tamper(content)
		if _, err := open(t, content); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestUpgradesKeepTheirSigner(t *testing.T) {
	for name, c := range map[string]struct {
		first, second ed25519.PrivateKey
		want          error
	}{
		"same key":         {alice, alice, nil},
		"folder to folder": {nil, nil, nil},
		"another key":      {alice, bob, ErrOtherSigner},
		"key to folder":    {alice, nil, ErrOtherSigner},
		"folder to key":    {nil, alice, ErrOtherSigner},
	} {
		dir, fresh := t.TempDir(), 0
		store := NewStore(dir, nil)
		ready := func(_ string, upgrade bool) error {
			if !upgrade {
				fresh++
			}
			return nil
		}
		_, err := store.Install(release(t, "1.0.0", c.first), ready)
		must(t, err)
		previous, err := store.Install(release(t, "2.0.0", c.second), ready)
		if !errors.Is(err, c.want) || previous.Version != "1.0.0" || fresh != 1 {
			t.Errorf("%s: got %v, %v after %d fresh installs", name, previous, err, fresh)
		}
		receipt, err := store.Receipt(id)
		must(t, err)
		manifest, err := receipt.CheckFolder(filepath.Join(dir, id))
		must(t, err)
		if upgraded := manifest.Version == "2.0.0"; upgraded != (c.want == nil) {
			t.Errorf("%s: version %s is installed", name, receipt.Version)
		}
	}
}

func TestAFolderMustSayDev(t *testing.T) {
	dir := t.TempDir()
	_, err := NewStore(dir, nil).Install(folder(t, source("1.0.0", false)), nil)
	if left, _ := os.ReadDir(dir); !errors.Is(err, ErrUnsigned) || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}

func TestChangesAfterInstallAreFound(t *testing.T) {
	p := release(t, "1.0.0", alice)
	for want, change := range map[string]func(dir string){
		"":                           func(dir string) { files{".DS_Store": "junk"}.Write(t, dir) },
		`"index.js" was modified`:    func(dir string) { files{"index.js": "// 6.6.6\n"}.Write(t, dir) },
		`"package.json" was added`:   func(dir string) { files{"package.json": "{}"}.Write(t, dir) },
		`"lib/teeth.js" was removed`: func(dir string) { must(t, os.RemoveAll(filepath.Join(dir, "lib"))) },
		"symbolic link":              func(dir string) { must(t, os.Symlink("index.js", filepath.Join(dir, "link.js"))) },
		"not the one":                func(dir string) { must(t, os.RemoveAll(dir)); source("1.0.0", false).Write(t, dir) },
	} {
		root := t.TempDir()
		store := NewStore(root, nil)
		_, err := store.Install(p, nil)
		must(t, err)
		change(filepath.Join(root, id))
		receipt, err := store.Receipt(id)
		if err == nil {
			_, err = receipt.CheckFolder(filepath.Join(root, id))
		}
		if errors.Is(err, ErrChanged) != (want != "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
