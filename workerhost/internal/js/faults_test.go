package js_test

import (
	"fmt"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

// onBareGoja returns the JSON of what a function's body returns, or else what went wrong.
func onBareGoja(body string) (answer string) {
	defer func() {
		if crash := recover(); crash != nil {
			answer = fmt.Sprint("panic: ", crash)
		}
	}()
	vm := goja.New()
	defer time.AfterFunc(5*time.Second, func() { vm.Interrupt("it never ends") }).Stop()
	result, err := vm.RunString("JSON.stringify((function () {" + body + "})())")
	if err != nil {
		return err.Error()
	}
	return result.String()
}

// When an upgrade of goja fails this test, delete the repair that it names.
func TestEachRepairIsStillNeeded(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = zone

	jstest.Probes(t, "testdata/faults.js")
	p := jstest.Load(t, "testdata/faults.js")
	faults := p.Exports.Get("faults").ToObject(p.Realm.VM)
	for _, repair := range faults.Keys() {
		if right := p.Call(t, repair); onBareGoja(faults.Get(repair).String()) == right {
			t.Errorf("goja now answers %s by itself: %s can go", right, repair)
		}
	}
}

func TestEachLoweringIsStillNeeded(t *testing.T) {
	for feature, code := range map[string]string{
		"async-generator": "async function* g() {}", "using": "using a = null", "decorators": "@d class A {}",
		"regexp-match-indices": "/a/d", "regexp-set-notation": "/a/v",
	} {
		if _, err := goja.Compile("", "{"+code+"}", true); err == nil {
			t.Errorf("goja now compiles %q: take %s out of compile.Unsupported", code, feature)
		}
		if supported, listed := compile.Unsupported[feature]; supported || !listed {
			t.Errorf("%s is not lowered", feature)
		}
	}
}

func TestWhatCannotBeRightThrows(t *testing.T) {
	p := jstest.Load(t, "testdata/refused.js")
	for probe, want := range map[string]string{
		"deadJump":      "EvalError: eval cannot run code that has a break or continue behind a constant test: use new Function, which can",
		"spread":        "EvalError: eval cannot run code that has a call with ... after ?.: use new Function, which can",
		"finally":       "EvalError: eval cannot run code that has a return in a try inside a finally block: use new Function, which can",
		"deepSurrogate": "RangeError: JSON.parse cannot keep a lone surrogate in a value of more than 256 levels",
		"deepReviver":   "RangeError: JSON.parse cannot use a reviver on a value that nests this deep",
		"importAsText":  `TypeError: cannot import a file as "text" here: write the options as a literal, { with: { type: "text" } }`,
		"generatorText": "SyntaxError: An async generator cannot be made from text: write it in a module",
	} {
		if got := p.Call(t, probe); got != fmt.Sprintf("%q", want) {
			t.Errorf("%s: got %s, want %q", probe, got, want)
		}
	}
}
