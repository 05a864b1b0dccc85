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
	if source := RegExpSource(value("/a+/").(*goja.Object)); source == nil || (*source).String() != "a+" {
		t.Errorf("the source is %v", source)
	}
	if RegExpSource(value("RegExp.prototype").(*goja.Object)) != nil {
		t.Error("RegExp.prototype has a source")
	}
}
