package wasm_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/wasmtest"
)

func TestAPI(t *testing.T) { jstest.Probes(t, "testdata/api.js") }

func TestImportingAModule(t *testing.T) {
	const want = `[22,1,"-10",true,["default"],true,3]`
	if got := jstest.Load(t, "testdata/limits.js").Call(t, "imports"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestImportingAModuleOnTheNodePlatform(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"plugin.json": []byte(`{"platform":"node"}`), "a.wasm": wasmtest.Module(1, 3),
		"index.js": []byte(`import path, { run } from "./a.wasm"; export const aiTools = { run: () => [path, run()] }`),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got := jstest.Load(t, filepath.Join(dir, "index.js")).Call(t, "run"); got != `["/plugin/a.wasm",3]` {
		t.Errorf("got %s", got)
	}
}

func TestNoGoFieldReachesAPlugin(t *testing.T) {
	if got := jstest.Load(t, "testdata/limits.js").Call(t, "overheard"); got != "[true,[]]" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyWhatIsReachableStays(t *testing.T) {
	const want = `[["stored","lent"],41]`
	p, got := jstest.Load(t, "testdata/limits.js"), ""
	p.Call(t, "drop")
	for deadline := time.Now().Add(20 * time.Second); got != want && time.Now().Before(deadline); got = p.Call(t, "alive") {
		for timer := p.Realm.NextTimer(); timer != nil; timer = p.Realm.NextTimer() {
			p.Realm.Fire(timer) // a WeakRef holds on until the next task
		}
		runtime.GC()
	}
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// construct returns the outcome of new WebAssembly.Module, and of WebAssembly.validate.
func construct(r *realm.Realm, binary []byte) (module *goja.Object, valid bool, err error) {
	namespace, buffer := r.VM.Get("WebAssembly").ToObject(r.VM), r.VM.ToValue(r.VM.NewArrayBuffer(binary))
	validate, _ := goja.AssertFunction(namespace.Get("validate"))
	result, err := validate(namespace, buffer)
	if err != nil {
		return nil, false, err
	}
	module, err = r.VM.New(namespace.Get("Module"), buffer)
	return module, result.ToBoolean(), err
}

func TestMissingFeaturesAreNamed(t *testing.T) {
	const header, oneFunction = "\x00asm\x01\x00\x00\x00", "\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00"
	body := func(code string) string {
		return oneFunction + "\x05\x03\x01\x00\x01\x0a" + string([]byte{byte(len(code) + 4), 1, byte(len(code) + 2), 0}) + code + "\x0b"
	}
	zeros := "\xfd\x0c" + strings.Repeat("\x00", 16)
	r := js.New(realm.Hooks{})
	for name, test := range map[string]struct{ sections, want string }{
		"shared memory": {"\x05\x04\x01\x03\x01\x01", "threads"},
		"atomic load":   {body("\x41\x00\xfe\x10\x02\x00\x1a"), "threads"},
		"memory64":      {"\x05\x03\x01\x04\x01", "memory64"},
		"two memories":  {"\x05\x05\x02\x00\x01\x00\x01", "more than one memory"},
		"tag":           {"\x01\x04\x01\x60\x00\x00\x0d\x03\x01\x00\x00", "exception handling"},
		"try":           {body("\x06\x40\x19\x0b"), "exception handling"},
		"try_table":     {body("\x1f\x40\x00\x0b"), "exception handling"},
		"struct":        {"\x01\x03\x01\x5f\x00", "WasmGC"},
		"i31":           {body("\x41\x00\xfb\x1c\x1a"), "WasmGC"},
		"relaxed SIMD":  {body(zeros + zeros + "\xfd\x80\x02\x1a"), "relaxed SIMD"},
	} {
		_, valid, err := construct(r, []byte(header+test.sections))
		if valid || err == nil || !strings.Contains(err.Error(), "CompileError") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: valid is %t, and the error %v", name, valid, err)
		}
	}
}

// store is a realm.Machine in memory.
type store struct {
	code   map[[32]byte][]byte
	stores int
}

func (*store) Starting()                               {}
func (*store) GrowMemory(_ []byte, size, _ int) []byte { return make([]byte, size) }
func (s *store) LoadCode(key [32]byte) []byte          { return s.code[key] }
func (s *store) StoreCode(key [32]byte, code []byte) {
	s.code[key], s.stores = code, s.stores+1
}

func TestStoredCodeIsUsedUnlessItIsDamaged(t *testing.T) {
	machine := &store{code: map[[32]byte][]byte{}}
	run := func(wantStores int) {
		t.Helper()
		r := js.New(realm.Hooks{Machine: machine})
		module, _, err := construct(r, wasmtest.Module(50, 7))
		if err != nil {
			t.Fatal(err)
		}
		realm.Must(r.VM.Set("compiled", module))
		if result, err := r.VM.RunString("new WebAssembly.Instance(compiled).exports.run()"); err != nil || result.ToInteger() != 7 || machine.stores != wantStores {
			t.Fatalf("got %v and %v after %d stores, want %d", result, err, machine.stores, wantStores)
		}
	}
	run(1)
	run(1)
	for key, code := range machine.code {
		machine.code[key] = code[:len(code)/2]
	}
	run(2)
	run(2)
}

// BenchmarkCrossing is the cost of going between JavaScript and WebAssembly.
func BenchmarkCrossing(b *testing.B) {
	p := jstest.Load(b, "testdata/bench.js")
	for _, name := range p.Exports.Keys() {
		run, _ := goja.AssertFunction(p.Exports.Get(name))
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			if _, err := run(goja.Undefined(), p.Realm.VM.ToValue(b.N)); err != nil {
				b.Fatal(err)
			}
		})
	}
}
