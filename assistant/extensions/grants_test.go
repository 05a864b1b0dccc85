package extensions_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

const (
	shop     = "com.example.shop"
	firstKey = "first-key-4711"
)

// shopSite has a plugin that asks for everything. other stands for a second process, which makes the changes.
type shopSite struct {
	*site
	other         *extensions.Manager
	otherTools    *catalog.Catalog
	audit         *audit.Log
	origin, parts string
	// hanging takes each request for /hang, which is never answered.
	hanging chan struct{}
}

func asksForAll(m *pluginsdk.Manifest) {
	m.Access = pluginsdk.Access{
		Hosts:   map[string]pluginsdk.HostAccess{"erp": {Why: "Stock."}},
		Secrets: map[string]pluginsdk.SecretAccess{"key": {Why: "Signs in.", Host: "erp"}},
		Folders: map[string]pluginsdk.FolderAccess{"parts": {Why: "Programs.", Write: true}},
		Storage: &pluginsdk.StorageAccess{Why: "A count."},
	}
	withTool("save", "save")(m)
	m.Contributes.AITools[1].Kind = pluginsdk.Write
}

func asksToPost(m *pluginsdk.Manifest) {
	m.Access.Hosts["erp"] = pluginsdk.HostAccess{Why: "Stock.", ReadMethods: []string{"POST"}}
}

func newShop(t *testing.T) *shopSite {
	s := &shopSite{site: newSite(t), parts: t.TempDir(), hanging: make(chan struct{}, 1), otherTools: catalog.New(nil)}
	s.origin = s.serve("one")
	silent := slog.New(slog.DiscardHandler)
	s.audit = audit.Open(s.stateDir, silent)
	t.Cleanup(s.audit.Flush)
	var err error
	s.other, err = extensions.New(extensions.Config{DataDir: s.dir, StateDir: s.stateDir, Catalog: s.otherTools, Audit: s.audit, WorkerCommand: workertest.Command(), Logger: silent})
	s.must(err)
	t.Cleanup(func() { s.other.Close(context.Background()) })
	return s
}

// serve answers with its name, and with as much of the key as tells one from another.
func (s *shopSite) serve(name string) (origin string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hang" {
			s.hanging <- struct{}{}
			<-r.Context().Done()
		}
		fmt.Fprint(w, name, " ", strings.TrimSuffix(r.Header.Get("X-Key"), "-key-4711"))
	}))
	s.Cleanup(server.Close)
	return server.URL
}

func (s *shopSite) write(folder string, edits ...func(*pluginsdk.Manifest)) {
	manifest := pluginsdk.Manifest{ID: shop, Name: "Shop", Version: "1.0.0", APIVersion: "1", Entry: "index.js", Capabilities: []pluginsdk.Capability{"ai:tool"}}
	manifest.Contributes.AITools = []pluginsdk.AITool{{ID: "run", Description: "Asks the ERP.", Kind: "read", Entry: "run"}}
	for _, edit := range append([]func(*pluginsdk.Manifest){asksForAll}, edits...) {
		edit(&manifest)
	}
	module, err := os.ReadFile("testdata/access.js")
	s.must(err)
	s.save(folder+"/index.js", module)
	s.saveJSON(folder+"/plugin.json", manifest)
}

func (s *shopSite) tryGrant(values extensions.Values) error {
	review, err := s.other.ReviewAccess(shop, nil)
	s.must(err)
	return s.other.GrantPlugin(s.Context(), tester, shop, review.Digest, values)
}

func (s *shopSite) grantAll() {
	s.Helper()
	s.must(s.tryGrant(extensions.Values{
		Hosts: map[string]policy.Host{"erp": {Origin: s.origin}}, Folders: map[string]string{"parts": s.parts},
		Secrets: map[string]extensions.Secret{"key": {Value: firstKey}},
	}))
}

func servingShop(t *testing.T, watch bool) *shopSite {
	s := newShop(t)
	s.write(shop)
	s.list(shop)
	s.grantAll()
	s.start(watch)
	s.gives(shop, `"one first"`)
	return s
}

func (s *shopSite) comesToNeed(reason string) {
	s.Helper()
	s.eventually("a need of "+reason, func() bool {
		status := s.Plugin(shop)
		return status.State == extensions.NeedsGrant && status.Tools == 0 && strings.Contains(status.Error, reason)
	})
	s.gives(shop, "absent")
}

func (s *shopSite) callSave(tools *catalog.Catalog) string {
	approving := catalog.Caller{Approve: func(context.Context, *catalog.Tool, []byte) error { return nil }}
	result, err := tools.Call(s.Context(), approving, policy.ToolName(shop, "save"), nil)
	s.must(err)
	return string(result.JSON)
}

func (s *shopSite) secretsFile() string {
	return filepath.Join(s.stateDir, "plugin-secrets", shop+".json")
}

func TestEveryChangeReachesAProcessThatDoesNotWatch(t *testing.T) {
	s := newShop(t)
	s.write(shop)
	s.list(shop)
	s.start(false)
	s.comesToNeed("sidecar plugin grant com.example.shop --host erp=ORIGIN --folder parts=PATH")
	s.must(s.tryGrant(extensions.Values{Hosts: map[string]policy.Host{"erp": {Origin: s.origin}}, Folders: map[string]string{"parts": s.parts}}))
	s.comesToNeed("sidecar plugin secret com.example.shop key")
	s.must(s.other.SetSecret(s.Context(), tester, shop, "key", extensions.Secret{Value: firstKey}))
	s.comesToGive(shop, `"one first"`)
	if !s.tools.All()[0].Hints.OpenWorld {
		t.Error("a tool with a host does not say that its world is open")
	}
	if info, err := os.Stat(s.secretsFile()); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the secrets are in %v, %v", info, err)
	}

	// The version that serves learns of another origin even while the newest files are broken.
	s.save(shop+"/index.js", []byte("(("))
	s.must(s.tryGrant(extensions.Values{Hosts: map[string]policy.Host{"erp": {Origin: s.serve("two")}}}))
	s.comesToGive(shop, `"two first"`)
	s.write(shop)
	_, err := s.other.RevokePlugin(s.Context(), tester, shop)
	s.must(err)
	s.comesToNeed("the host erp")
}

func TestARevocationEndsTheCallsOfAPluginThatIsDisabledMeanwhile(t *testing.T) {
	s := servingShop(t, false)
	ended := make(chan catalog.Result)
	go func() {
		result, _ := s.tools.Call(s.Context(), catalog.Caller{}, policy.ToolName(shop, "run"), []byte(`{"path":"/hang"}`))
		ended <- result
	}()
	<-s.hanging
	s.must(s.DisablePlugin(s.Context(), tester, shop))
	_, err := s.other.RevokePlugin(s.Context(), tester, shop)
	s.must(err)
	if result := <-ended; result.Outcome != catalog.Failed || !strings.Contains(string(result.JSON), "revoked") {
		t.Errorf("the call gave %s", result.JSON)
	}
}

func TestAMountedSecretIsFollowed(t *testing.T) {
	s := servingShop(t, false)
	mounted := filepath.Join(t.TempDir(), "key")
	s.must(s.tryGrant(extensions.Values{SecretFiles: map[string]string{"key": mounted}}))
	s.comesToNeed(mounted)
	s.must(os.WriteFile(mounted, []byte("\uFEFFsecond-key-4711\r\n  \r\n"), 0o600))
	s.comesToGive(shop, `"one second"`)
	worker := s.Plugin(shop).PID
	s.must(os.WriteFile(mounted+".new", []byte("third-key-4711\n"), 0o600))
	s.must(os.Rename(mounted+".new", mounted))
	s.comesToGive(shop, `"one third"`)
	if s.Plugin(shop).PID != worker {
		t.Error("a rotation restarted the worker")
	}

	s.stateDir = t.TempDir() // a new copy needs nothing of its own
	s.start(false)
	s.gives(shop, `"one third"`)
}

func TestAnEditThatAsksForMoreNeedsANewGrant(t *testing.T) {
	s := servingShop(t, true)
	s.write(shop, asksToPost)
	s.comesToNeed("POST from read tools to the host erp")
	s.write(shop, func(m *pluginsdk.Manifest) { m.Access.Storage = nil })
	s.comesToGive(shop, `"one first"`)
	if got := s.callSave(s.tools); !strings.Contains(got, "storage is not granted") {
		t.Errorf("a version that does not ask for storage gave %s", got)
	}
	s.write(shop, asksToPost)
	s.comesToNeed("POST")
	s.must(s.tryGrant(extensions.Values{}))
	s.comesToGive(shop, `"one first"`)
}

func (s *shopSite) installSigned(edits ...func(*pluginsdk.Manifest)) (extensions.Installed, error) {
	s.write("../draft", edits...)
	folder, err := pack.ReadFolder(filepath.Join(s.dir, "draft"))
	s.must(err)
	key, err := keyring.Open(s.stateDir).Own()
	s.must(err)
	zip, err := folder.Archive(key)
	s.must(err)
	p, err := s.ParsePackage(zip)
	s.must(err)
	return s.InstallPlugin(s.Context(), tester, p)
}

func TestAGrantThroughTheLifeOfAPackage(t *testing.T) {
	s := servingShop(t, false)
	s.must(os.RemoveAll(s.path(shop)))
	s.open()
	_, err := s.installSigned()
	s.must(err)
	s.enable(shop)
	s.comesToNeed("another signer")
	s.must(s.tryGrant(extensions.Values{Hosts: map[string]policy.Host{"erp": {Origin: s.origin}}, Folders: map[string]string{"parts": s.parts}}))
	s.comesToNeed("the secret key is not set")
	s.grantAll()
	s.comesToGive(shop, `"one first"`)
	s.callSave(s.tools)
	if _, err := s.ReviewAccess(filepath.Join(s.dir, "draft"), nil); !errors.Is(err, extensions.ErrBadGrant) {
		t.Errorf("a folder may take the signed package's grant: %v", err)
	}

	installed, err := s.installSigned(func(m *pluginsdk.Manifest) { m.Version = "2.0.0" })
	s.must(errors.Join(err, installed.Need, s.ConfigurePlugin(s.Context(), tester, shop, []byte("{}"))))
	s.gives(shop, `"one first"`)
	if _, err := s.installSigned(asksToPost, withTool("lost", "lost")); err == nil {
		t.Error("asking for more let a broken upgrade through")
	}
	s.gives(shop, `"one first"`)
	if installed, err = s.installSigned(asksToPost); err != nil || !extensions.IsNeed(installed.Need) {
		t.Errorf("an upgrade that asks for more gave %v, %v", installed.Need, err)
	}
	s.comesToNeed("POST")

	// Storage outlasts a revocation, and not an uninstall.
	for _, saves := range []string{"2", "1"} {
		_, err = s.RevokePlugin(s.Context(), tester, shop)
		s.must(err)
		s.grantAll()
		s.enable(shop)
		if got := s.callSave(s.tools); got != saves {
			t.Errorf("the count is %s, want %s", got, saves)
		}
		_, err = s.UninstallPlugin(s.Context(), tester, shop)
		s.must(err)
		_, err = s.installSigned()
		s.must(err)
		if review, err := s.ReviewAccess(shop, nil); err != nil || review.Revocable {
			t.Errorf("the uninstall left %+v, %v", review, err)
		}
	}
}

func TestDamagedFilesGrantNothingAndAreKept(t *testing.T) {
	s := servingShop(t, false)
	for path, damage := range map[string][2]string{
		filepath.Join(s.dir, "grants.json"): {`"asked"`, `asked`},
		s.secretsFile():                     {`"` + firstKey + `"`, firstKey},
	} {
		good, err := os.ReadFile(path)
		s.must(err)
		for _, bad := range []string{strings.Replace(string(good), damage[0], damage[1], 1), strings.Replace(string(good), `"version": 1`, `"version": 2`, 1)} {
			s.must(os.WriteFile(path, []byte(bad), 0o600))
			s.eventually("the damage", func() bool {
				return strings.Contains(s.Plugin(shop).Error, "version 2") == strings.Contains(bad, `: 2`)
			})
			s.comesToNeed(path)
			err := s.tryGrant(extensions.Values{Secrets: map[string]extensions.Secret{"key": {Value: "another"}}})
			if now, _ := os.ReadFile(path); err == nil || string(now) != bad || strings.Contains(err.Error(), "first") {
				t.Errorf("a grant gave %v, and left %s", err, now)
			}
		}
		s.must(os.WriteFile(path, good, 0o600))
		s.comesToGive(shop, `"one first"`)
	}
	if s.logged("first") > 0 {
		t.Errorf("a secret is in the log:\n%s", &s.log)
	}

	s.must(os.WriteFile(filepath.Join(s.dir, "grants.json"), []byte(`{"plugins":{"`+shop), 0o600))
	if _, err := s.RevokePlugin(s.Context(), tester, shop); err == nil {
		t.Error("a revocation that a repair would undo was reported as done")
	}
	if _, err := os.Stat(s.secretsFile()); err == nil {
		t.Error("the secrets outlived it")
	}
}

func TestBadValuesChangeNothing(t *testing.T) {
	s := servingShop(t, false)
	readable := filepath.Join(s.parts, "key")
	s.must(os.WriteFile(readable, []byte("another"), 0o600))
	folder := func(path string) extensions.Values {
		return extensions.Values{Folders: map[string]string{"parts": path}}
	}
	secret := func(secret extensions.Secret) extensions.Values {
		return extensions.Values{Secrets: map[string]extensions.Secret{"key": secret}}
	}
	for want, values := range map[string]extensions.Values{
		"no path, query":    {Hosts: map[string]policy.Host{"erp": {Origin: s.origin + "/api"}}},
		"it has erp":        {Hosts: map[string]policy.Host{"epr": {Origin: s.origin}}},
		"lies inside":       folder(s.path(shop)),
		"state directory":   folder(s.stateDir),
		"is, holds":         folder(filepath.Dir(s.dir)),
		"cannot be granted": folder(filepath.Join(s.parts, "none")),
		"is empty":          secret(extensions.Secret{Value: " "}),
		"over the limit":    secret(extensions.Secret{Value: strings.Repeat("x", extensions.MaxSecret+1)}),
		"could read it":     secret(extensions.Secret{File: readable}),
		"own files":         secret(extensions.Secret{File: s.secretsFile()}),
	} {
		if err := s.tryGrant(values); !errors.Is(err, extensions.ErrBadGrant) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s.start(false)
	s.gives(shop, `"one first"`)
}

func TestProcessesShareStorageAndAuditEachUse(t *testing.T) {
	s := servingShop(t, false)
	s.must(s.other.Load(s.Context()))
	if counts := s.callSave(s.tools) + s.callSave(s.otherTools); counts != "12" {
		t.Errorf("the two counted %s", counts)
	}
	_, err := s.otherTools.Call(s.Context(), catalog.Caller{}, policy.ToolName(shop, "run"), []byte(`{"path":"/private-name?private-name"}`))
	s.must(err)
	s.audit.Flush()
	for name, wants := range map[string][]string{
		"access.jsonl": {`"event":"file_write"`, `"folder":"parts"`, `"tool":"plugin_com_example_shop_run","origin":"` + s.origin + `","method":"GET","status":200}`},
		"events.jsonl": {`"event":"grant","interface":"cli","who":"tester"`, "host erp=" + s.origin, `"event":"set_secret"`},
	} {
		text, err := os.ReadFile(filepath.Join(s.stateDir, "audit", name))
		s.must(err)
		for _, want := range wants {
			if trail := string(text); !strings.Contains(trail, want) || strings.Contains(trail, "private-name") || strings.Contains(trail, firstKey) {
				t.Errorf("want %s, and no path or secret, in %s:\n%s", want, name, trail)
			}
		}
	}
}

func TestVersion1OfTheGrantsAndSecretsOpens(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the sample has a POSIX path")
	}
	s := newSite(t)
	s.must(os.CopyFS(s.dir, os.DirFS("../../testdata/stored/grants-1/data")))
	s.must(os.CopyFS(s.stateDir, os.DirFS("../../testdata/stored/grants-1/state")))
	s.open()
	manifest := &pluginsdk.Manifest{ID: shop, Contributes: pluginsdk.Contributions{AITools: []pluginsdk.AITool{{}}}}
	asksForAll(manifest)
	asksToPost(manifest)
	got, err := s.Lend("", manifest).Access()
	s.must(err)
	want := workerhost.Access{
		Hosts: map[string]workerhost.Origin{"erp": {URL: "https://erp.invalid", Private: true}}, Secrets: map[string]string{"key": "throwaway"},
		Folders: map[string]string{"parts": "/srv"}, Storage: true,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASuggestedPrivateAddressNeedsThePersonsWord(t *testing.T) {
	for name, typed := range map[string]bool{"flagged": false, "typed": true} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.write(shop, func(m *pluginsdk.Manifest) {
				m.Access.Hosts["erp"] = pluginsdk.HostAccess{Why: "Stock.", Origin: s.origin}
			})
			review, err := s.other.ReviewAccess(shop, nil)
			s.must(err)
			// A client that sends back what it was shown has chosen nothing.
			values := extensions.Values{Hosts: map[string]policy.Host{"erp": review.Hosts[0].Host}, Folders: map[string]string{"parts": s.parts}}
			if err := s.tryGrant(values); !errors.Is(err, extensions.ErrBadGrant) || !strings.Contains(err.Error(), "--private erp") {
				t.Errorf("a bare yes gave %v", err)
			}
			if values.Hosts["erp"] = (policy.Host{Private: true}); typed {
				values.Hosts["erp"] = policy.Host{Origin: s.origin}
			}
			s.must(s.tryGrant(values))
			s.must(s.tryGrant(extensions.Values{}))
			if review, _ = s.other.ReviewAccess(shop, nil); !review.Granted || review.Hosts[0].Host != (policy.Host{Origin: s.origin, Private: !typed}) {
				t.Errorf("granted %+v", review.Hosts)
			}
		})
	}
}

func TestASecretsFileMayNotLieInAPlugin(t *testing.T) {
	s := newShop(t)
	s.write(shop)
	s.save(shop+"/key.txt", []byte(firstKey))
	err := s.other.SetSecret(s.Context(), tester, shop, "key", extensions.Secret{File: filepath.Join(s.dir, "plugins", shop, "key.txt")})
	if !errors.Is(err, extensions.ErrBadGrant) || !strings.Contains(err.Error(), "a plugin could read it") {
		t.Errorf("got %v", err)
	}
}
