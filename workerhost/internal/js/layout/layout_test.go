package layout

import (
	"slices"
	"testing"

	"github.com/dop251/goja"
)

func TestLayoutIsTheLinkedGojas(t *testing.T) {
	vm := goja.New()
	if err := Check(vm); err != nil {
		t.Fatal(err)
	}
	value := func(code string) goja.Value {
		t.Helper()
		result, err := vm.RunString(code)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	if got := DenseItems(value("[7, 8]")); !slices.Equal(got, []goja.Value{vm.ToValue(7), vm.ToValue(8)}) {
		t.Errorf("the items are %v", got)
	}
	for _, code := range []string{"[1, , 3]", "({ length: 0 })", "new Proxy([1], {})", "'text'", "Object.assign([], { 99999: 1 })"} {
		if got := DenseItems(value(code)); got != nil {
			t.Errorf("%s has the dense items %v", code, got)
		}
	}
	for code, plain := range map[string]bool{
		"({ b: 1, a: [], c: undefined })": true, "o = { a: 1, b: 2 }; delete o.a; o.a = 3; o": true, "({ [Symbol()]: 1, a: 1 })": true, "new (class { z = 1; #y })": true,
		"({ b: 1, 0: 1 })": false, "({ ä: 1 })": false, "({ get a() {} })": false, "Object.freeze({ a: 1 })": false,
		"Object.defineProperty({}, 'a', { value: 1 })": false, "new Proxy({}, {})": false, "[1]": false, "Math": false,
	} {
		object := value(code).(*goja.Object)
		if keys, ok := AppendPlainKeys(nil, object); ok != plain || ok && !slices.Equal(keys, object.Keys()) || !ok && len(keys) > 0 {
			t.Errorf("%s has the plain keys %q, %v", code, keys, ok)
		}
	}
	if source := RegExpSource(value("/a+/").(*goja.Object)); source == nil || (*source).String() != "a+" {
		t.Errorf("the source is %v", source)
	}
	if RegExpSource(value("RegExp.prototype").(*goja.Object)) != nil {
		t.Error("RegExp.prototype has a source")
	}
}
