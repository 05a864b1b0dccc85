package workerhost_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

const (
	secret      = "s3cr3t/Value+91="
	placeholder = "sidecar-secret-key-placeholder"
)

// shop is the module access.js with every grant: two servers on loopback, a secret for the first, two folders and storage.
type shop struct {
	t testing.TB
	*workerhost.Plugin
	host     *workerhost.Host
	config   workerhost.Config
	options  workerhost.Options
	erp, cdn *server
	// parts may be written, and library only read. Both are in root.
	root, parts, library string
	uses                 list[workerhost.AccessUse]
}

type list[T any] struct {
	mu    sync.Mutex
	items []T
}

func (l *list[T]) add(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}

// take returns what was added since it was last called.
func (l *list[T]) take() (items []T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	items, l.items = l.items, nil
	return items
}

type server struct {
	*httptest.Server
	seen   list[*http.Request]
	answer atomic.Pointer[http.HandlerFunc]
}

func newServer(t testing.TB) *server {
	s := &server{}
	s.handle(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") })
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.seen.add(r)
		(*s.answer.Load())(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) handle(answer http.HandlerFunc) { s.answer.Store(&answer) }

func (s *server) address() netip.AddrPort { return s.Listener.Addr().(*net.TCPAddr).AddrPort() }

func noProxy(*http.Request) (*url.URL, error) { return nil, nil }

func withWriteTools(options workerhost.Options) workerhost.Options {
	tools := &options.Manifest.Contributes.AITools
	for _, tool := range *tools {
		tool.ID, tool.Kind = tool.ID+"_w", pluginsdk.Write
		*tools = append(*tools, tool)
	}
	return options
}

func newShop(t testing.TB, changes ...func(*shop)) *shop {
	t.Helper()
	s := &shop{t: t, erp: newServer(t), cdn: newServer(t), root: t.TempDir()}
	s.parts, s.library = filepath.Join(s.root, "parts"), filepath.Join(s.root, "library")
	must(t, errors.Join(os.Mkdir(s.parts, 0o700), os.Mkdir(s.library, 0o700)))
	state := filepath.Join(s.root, "state")
	s.config = workerhost.Config{
		Storage: boltstore.New(state), PrivateDirs: []string{state}, OnAccess: s.uses.add, WorkerCommand: workertest.Command(),
		Limits: workerhost.Limits{LoadTimeout: time.Minute, CallTimeout: time.Minute, CallsPerMinute: 1 << 30},
		// No test looks a name up, or follows the machine's proxy variables.
		Network: workerhost.Network{Proxy: noProxy, Resolve: func(context.Context, string) ([]netip.Addr, error) { return nil, errors.New("no such host") }},
	}
	s.options = withWriteTools(toolOptions(t, "com.example.shop", modules, "access.js"))
	s.options.Manifest.Access = pluginsdk.Access{
		Hosts:   map[string]pluginsdk.HostAccess{"erp": {ReadMethods: []string{"POST"}}, "cdn": {}},
		Secrets: map[string]pluginsdk.SecretAccess{"key": {Host: "erp"}},
		Folders: map[string]pluginsdk.FolderAccess{"parts": {Write: true}, "library": {}},
		Storage: &pluginsdk.StorageAccess{},
	}
	s.options.Access = workerhost.Access{
		Hosts:   map[string]workerhost.Origin{"erp": {URL: s.erp.URL + "/"}, "cdn": {URL: s.cdn.URL}},
		Secrets: map[string]string{"key": secret},
		Folders: map[string]string{"parts": s.parts, "library": s.library},
		Storage: true,
	}
	for _, change := range changes {
		change(s)
	}
	var err error
	s.host, err = workerhost.New(s.config)
	must(t, err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		s.host.Close(ctx)
	})
	s.Plugin = enable(t, s.host, modules, s.options)
	return s
}

// regrant changes the grant of the running plugin.
func (s *shop) regrant(change func(*workerhost.Access)) {
	s.t.Helper()
	change(&s.options.Access)
	var err error
	s.Plugin, err = s.SetAccess(s.t.Context(), s.options.Access)
	must(s.t, err)
}

func (s *shop) bindERP(origin workerhost.Origin) {
	s.t.Helper()
	s.regrant(func(a *workerhost.Access) { a.Hosts["erp"] = origin })
}

type input = map[string]any

// gives checks that a tool's result, as JSON, has each of the texts.
func (s *shop) gives(tool string, arguments input, texts ...string) string {
	s.t.Helper()
	encoded, _ := json.Marshal(arguments)
	if arguments == nil {
		encoded = nil
	}
	result := call(s.t, s.Plugin, tool, string(encoded))
	for _, text := range texts {
		if !strings.Contains(result, text) {
			s.t.Errorf("%s(%.300s) gave %.600s, want %s", tool, encoded, result, text)
		}
	}
	return result
}

func (s *shop) refusesAll(tool, code string) {
	s.t.Helper()
	if result := s.gives(tool, nil); strings.Count(result, "AccessError "+code) != 3 {
		s.t.Errorf("%s gave %s, want three times %s", tool, result, code)
	}
}

// isUnchanged checks that the tool "changes" has left no trace.
func (s *shop) isUnchanged() {
	s.t.Helper()
	entries, _ := os.ReadDir(s.parts)
	keys, _ := s.config.Storage.Keys(s.t.Context(), "com.example.shop")
	if seen := s.erp.seen.take(); len(seen)+len(entries)+len(keys) > 0 {
		s.t.Errorf("there are %d requests, the files %v and the keys %v", len(seen), entries, keys)
	}
}

func TestAskingGivesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(s *shop) { s.options.Access = workerhost.Access{} })
	s.refusesAll("everything_w", "NOT_GRANTED")
	s.refusesAll("changes_w", "NOT_GRANTED")
	s.isUnchanged()
}

func TestAPluginThatAsksForNothingHasNoFetch(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(s *shop) { s.options.Access, s.options.Manifest.Access = workerhost.Access{}, pluginsdk.Access{} })
	s.gives("names", nil, `{"hosts":{},"secrets":{},"folders":[],"fetch":"undefined"}`)
	s.gives("store_w", input{"action": "keys"}, "AccessError NOT_GRANTED", "plugin.json")
}

func TestOnlyWhatIsAskedCanBeGranted(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for want, granted := range map[string]workerhost.Access{
		"the host crm: its manifest does not ask": {Hosts: map[string]workerhost.Origin{"crm": {URL: s.erp.URL}}},
		"the secret pin: its manifest":            {Secrets: map[string]string{"pin": "1"}},
		"the folder home: its manifest":           {Folders: map[string]string{"home": s.root}},
		"has no path":                             {Hosts: map[string]workerhost.Origin{"erp": {URL: s.erp.URL + "/v2"}}},
		"link-local":                              {Hosts: map[string]workerhost.Origin{"erp": {URL: "http://169.254.0.1", Private: true}}},
		"the secret key: it is empty":             {Secrets: map[string]string{"key": ""}},
		"its path is empty":                       {Folders: map[string]string{"parts": ""}},
	} {
		_, err := s.SetAccess(t.Context(), granted)
		failsWith(t, err, workerhost.ErrAccess, want)
		options := s.options
		options.Access = granted
		_, err = s.host.Install(t.Context(), modules, options)
		failsWith(t, err, workerhost.ErrAccess, want)
	}
	s.gives("everything", nil, `["ok",[],[]]`)
}

func TestAccessEndsWithItsCall(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	early := s.gives("early", nil, `"origin":"`+s.erp.URL+`"`)
	equal(t, strings.Count(early, "AccessError OUTSIDE_CALL"), 6)
	s.gives("late_w", nil)
	s.refusesAll("lateOutcome_w", "OUTSIDE_CALL")

	ctx, cancel := context.WithCancel(t.Context())
	cancelled := begin(ctx, s.Plugin, "wait_w", "")
	awaitLog(t, s.Plugin, "waiting")
	cancel()
	_, err := cancelled()
	failsWith(t, err, context.Canceled, "")
	s.gives("release", nil)
	eventually(t, "the cancelled call to end", func() bool { return s.Info().Pending == 0 })
	s.isUnchanged()

	s.gives("inTimer_w", nil, `["ok",null,null]`)
}

func TestAReadToolCannotWrite(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.refusesAll("changes", "READ_ONLY")
	s.refusesAll("inTimer", "READ_ONLY")
	s.gives("store", input{"action": "delete", "key": "k"}, "READ_ONLY", "store is a read tool")
	s.gives("file", input{"action": "remove", "path": "a"}, "READ_ONLY")
	for _, request := range []input{
		{"method": "DELETE"},
		{"method": "OPTIONS"},
		{"method": "POST", "url": s.cdn.URL},
		{"headers": input{"X-HTTP-Method-Override": "delete"}},
		{"method": "POST", "url": "$ERP?_method=PUT"},
	} {
		s.gives("text", request, "READ_ONLY")
	}

	writing := begin(t.Context(), s.Plugin, "wait_w", "")
	awaitLog(t, s.Plugin, "waiting")
	s.refusesAll("changes", "READ_ONLY")
	s.isUnchanged()
	s.gives("release", nil)
	result, err := writing()
	must(t, err)
	equal(t, result, `["ok",null,null]`)
	s.gives("text", input{"method": "post", "body": "a query"}, `"ok"`)
	s.gives("text", input{"method": "HEAD"}, `""`)
}

func TestAReadToolCannotWriteThroughItsContext(t *testing.T) {
	t.Parallel()
	drawing, err := pluginsdk.ParseDrawing([]byte(`{"schemaVersion":1,"entities":[]}`))
	must(t, err)
	options := withWriteTools(toolOptions(t, "com.example.context", modules, "context.js"))
	options.Manifest.Capabilities = append(options.Manifest.Capabilities, pluginsdk.CapStorage, pluginsdk.CapDrawingWrite)
	options.Grant, options.OnDemand = options.Manifest.Capabilities, false
	plugin := enable(t, newHost(t, workerhost.Config{Storage: boltstore.New(t.TempDir()), Drawing: drawing}), modules, options)

	const refused, done = `["READ_ONLY","READ_ONLY","READ_ONLY","done"]`, `["done","done","done","done"]`
	equal(t, call(t, plugin, "changes", ""), refused)
	call(t, plugin, "late", "")
	equal(t, call(t, plugin, "lateOutcome_w", ""), refused)
	equal(t, call(t, plugin, "changes_w", ""), done)
	result, err := plugin.RunCommand(t.Context(), "changes", nil)
	must(t, err)
	equal(t, string(result), done)
}

func TestARevocationReachesCallsUnderWay(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	arrived, left := make(chan bool, 2), make(chan bool, 2)
	s.erp.handle(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/silent" {
			_, _ = io.WriteString(w, "first\n")
			_ = http.NewResponseController(w).Flush()
		}
		arrived <- true
		<-r.Context().Done()
		left <- true
	})
	calls := []func() (string, error){
		begin(t.Context(), s.Plugin, "text", `{"url":"$ERP/silent"}`), begin(t.Context(), s.Plugin, "lines", ""), begin(t.Context(), s.Plugin, "wait_w", ""),
	}
	_, _ = <-arrived, <-arrived
	awaitLog(t, s.Plugin, "got first")
	awaitLog(t, s.Plugin, "waiting")
	s.erp.seen.take()

	s.RevokeAccess()
	_, _ = <-left, <-left
	s.gives("release", nil)
	for i, wait := range calls {
		if result, err := wait(); err != nil || strings.Count(result, "NOT_GRANTED") != []int{1, 1, 3}[i] {
			t.Errorf("call %d gave %s, %v", i, result, err)
		}
	}
	s.isUnchanged()

	// Installing the same version again grants it again.
	s.Plugin = enable(t, s.host, modules, s.options)
	s.gives("file", input{"action": "list"}, "[]")
}

func TestAnInstallUnderWayDoesNotUndoARevocation(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.options.Verify = func(map[string]string) error {
		s.RevokeAccess()
		return nil
	}
	s.Plugin = enable(t, s.host, modules, s.options)
	s.refusesAll("everything", "NOT_GRANTED")
}

func TestSetAccess(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.gives("text", nil, "ok")
	first, pid := s.Plugin, s.Info().PID
	s.regrant(func(a *workerhost.Access) { a.Secrets["key"], a.Folders["parts"] = "a new value", s.library })
	s.gives("text", input{"headers": input{"key": "$KEY"}})
	equal(t, s.erp.seen.take()[1].Header.Get("key"), "a new value")
	s.gives("file_w", input{"action": "write", "path": "a", "data": ""})
	s.gives("file", input{"folder": "library", "action": "list"}, `["a"]`)
	equal(t, s.Plugin, first)
	equal(t, s.Info().PID, pid)

	// The module has kept the origin, so it is loaded again. The old version loses the old origin.
	moved := newServer(t)
	s.bindERP(workerhost.Origin{URL: moved.URL})
	s.gives("early", nil, `"origin":"`+moved.URL+`"`)
	s.gives("text", nil, "ok")
	equal(t, strings.Contains(call(t, first, "text", ""), "NOT_GRANTED"), true)
	equal(t, len(s.erp.seen.take()), 0)
}

func TestAnOldVersionGetsNoMoreThanItAsked(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	old := s.Plugin
	manifest := *s.options.Manifest
	manifest.Access.Hosts = map[string]pluginsdk.HostAccess{"erp": {ReadMethods: []string{"PUT"}}, "cdn": {}}
	manifest.Access.Secrets = map[string]pluginsdk.SecretAccess{"key": {Host: "cdn"}}
	manifest.Access.Folders = map[string]pluginsdk.FolderAccess{"parts": {}, "library": {Write: true}}
	s.options.Manifest = &manifest
	enable(t, s.host, modules, s.options)

	s.Plugin = old
	s.gives("text", nil, `"ok"`)
	s.gives("text", input{"method": "PUT"}, "READ_ONLY")
	s.gives("text", input{"method": "POST"}, "READ_ONLY")
	s.gives("text", input{"url": "$ERP?k=$KEY"}, "SECRET_MISUSE")
	for _, folder := range []string{"parts", "library"} {
		s.gives("file_w", input{"folder": folder, "action": "write", "path": "a", "data": ""}, "for reading only")
	}
}

func TestStorageIsSharedAndBounded(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	other := newShop(t, func(other *shop) { other.config.Storage = boltstore.New(filepath.Join(s.root, "state")) })
	s.gives("store_w", input{"action": "set", "key": "T4", "value": "30"}, "null")
	other.gives("store", input{"action": "get", "key": "T4"}, `"30"`)
	other.gives("store", input{"action": "keys"}, `["T4"]`)
	value, _, err := s.config.Storage.Get(t.Context(), "com.example.shop", "plugin:com.example.shop:T4")
	must(t, err)
	equal(t, value, "30") // where ctx.storage has it
	s.gives("store_w", input{"action": "set", "key": "../T4", "value": ""}, "RangeError")
	s.gives("store_w", input{"action": "set", "key": "T4", "value": 31}, "TypeError")
	other.gives("store_w", input{"action": "delete", "key": "T4"})
	s.gives("store", input{"action": "get", "key": "T4"}, "null")
}

func TestAccessErrors(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.gives("caught", nil, `[true,true,false,"ENOENT"]`)
	err := callError(t, s.Plugin, "uncaught", "")
	failsWith(t, err, workerhost.ErrAccess, `cannot read "missing" in the folder parts: it does not exist`)
	thrown, _ := errors.AsType[*workerhost.ThrownError](err)
	equal(t, thrown.Name+" "+thrown.File, "AccessError access.js")
	equal(t, strings.HasPrefix(thrown.Stack, "AccessError: cannot read") || strings.HasPrefix(strings.TrimSpace(thrown.Stack), "at "), true)
}

func TestEachRequestAndWriteIsReported(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.erp.handle(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, s.cdn.URL+"/file", http.StatusFound) })
	s.gives("text", input{"url": "$ERP/private/path?key=$KEY"})
	s.gives("text", input{"method": "PUT"})
	s.gives("file_w", input{"action": "write", "path": "private.nc", "data": "G21"})
	s.gives("file", input{"action": "text", "path": "private.nc"})
	s.gives("file", input{"action": "remove", "path": "private.nc"})
	want := []workerhost.AccessUse{
		{Tool: "text", Origin: s.erp.URL, Method: "GET", Status: 302},
		{Tool: "text", Origin: s.cdn.URL, Method: "GET", Status: 200},
		{Tool: "text", Origin: s.erp.URL, Method: "PUT", Failure: "READ_ONLY"},
		{Tool: "file_w", Folder: "parts", Action: "write"},
		{Tool: "file", Folder: "parts", Action: "remove", Failure: "READ_ONLY"},
	}
	for i := range want {
		want[i].Plugin = "com.example.shop"
	}
	if diff := cmp.Diff(want, s.uses.take()); diff != "" {
		t.Error(diff)
	}
}

func TestNativesSurviveAnyArguments(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.gives("natives", nil, "alive")
	s.isUnchanged()
}
