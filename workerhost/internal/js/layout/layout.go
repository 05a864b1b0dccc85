// Package layout is the one place that knows how goja keeps its values in memory.
// Check proves that knowledge against the goja that is linked, before any of it is used.
package layout

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// face is an interface value in memory. Its first word is the same for all values of one type.
type face struct{ kind, data unsafe.Pointer }

// known is written once, by Check.
var known struct {
	once sync.Once
	err  error

	self                uintptr
	array, regExp       unsafe.Pointer
	items, filled, text uintptr
	// object is the kind of a plain object, and described that of a property with attributes.
	object, described unsafe.Pointer
	names, properties uintptr
}

// Check returns an error if goja has changed. The runtime must not have run any code yet.
func Check(vm *goja.Runtime) error {
	known.once.Do(func() {
		if problem := learn(vm); problem != "" {
			known.err = fmt.Errorf("this version of goja keeps %s in another way than package layout expects: build with the version in the sidecar's go.mod", problem)
		}
	})
	return known.err
}

func learn(vm *goja.Runtime) (problem string) {
	self, ok := reflect.TypeFor[goja.Object]().FieldByName("self")
	if !ok || self.Type.Kind() != reflect.Interface || self.Type.NumMethod() == 0 {
		return "objects"
	}
	known.self = self.Offset
	find := func(sample *goja.Object, name string, kind reflect.Type, offset *uintptr) bool {
		inner := reflect.ValueOf(sample).Elem().FieldByIndex(self.Index).Elem().Type()
		if inner.Kind() != reflect.Pointer || inner.Elem().Kind() != reflect.Struct {
			return false
		}
		field, ok := inner.Elem().FieldByName(name)
		*offset = field.Offset
		return ok && len(field.Index) == 1 && field.Type == kind
	}

	array := vm.NewArray(1, 2)
	known.array = selfOf(array).kind
	if !find(array, "values", reflect.TypeFor[[]goja.Value](), &known.items) || !find(array, "objCount", reflect.TypeFor[int](), &known.filled) ||
		!slices.Equal(DenseItems(array), []goja.Value{vm.ToValue(1), vm.ToValue(2)}) {
		return "arrays"
	}

	object := vm.NewObject()
	if !find(object, "propNames", reflect.TypeFor[[]unistring.String](), &known.names) ||
		!find(object, "values", reflect.TypeFor[map[unistring.String]goja.Value](), &known.properties) || !learnProperties(vm, object) {
		return "properties"
	}

	ascii, _, isFlat := Units(vm.ToValue("<a>").(goja.String).Substring(1, 2))
	_, wide, isWideFlat := Units(vm.ToValue("<ä>").(goja.String).Substring(1, 2))
	if !isFlat || !isWideFlat || string(ascii) != "a" || !slices.Equal(wide, []uint16{'ä'}) {
		return "strings"
	}

	regExp, err := vm.New(vm.Get("RegExp"))
	if err != nil || !find(regExp, "source", reflect.TypeFor[goja.String](), &known.text) {
		return "regular expressions"
	}
	known.regExp = selfOf(regExp).kind
	return ""
}

func learnProperties(vm *goja.Runtime, object *goja.Object) bool {
	known.object = selfOf(object).kind
	if object.Set("b", 1) != nil || object.Set("a", 2) != nil {
		return false
	}
	plain, _ := AppendPlainKeys(nil, object)
	if object.DefineDataProperty("hidden", vm.ToValue(3), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE) != nil {
		return false
	}
	known.described = kindOf(propertiesOf(object)["hidden"])
	_, stillPlain := AppendPlainKeys(nil, object)
	return slices.Equal(plain, []string{"b", "a"}) && !stillPlain && known.described != kindOf(vm.ToValue(3))
}

func kindOf(value goja.Value) unsafe.Pointer { return (*face)(unsafe.Pointer(&value)).kind }

func propertiesOf(object *goja.Object) map[unistring.String]goja.Value {
	return *(*map[unistring.String]goja.Value)(unsafe.Add(selfOf(object).data, known.properties))
}

// AppendPlainKeys adds what Object.Keys gives, without its allocations. It reports false, and adds
// nothing, unless the object is plain, and its properties are plain too: in ASCII, no index, and without attributes.
func AppendPlainKeys(keys []string, object *goja.Object) ([]string, bool) {
	self := selfOf(object)
	if self.kind != known.object {
		return keys, false
	}
	before, properties := len(keys), propertiesOf(object)
	for _, name := range *(*[]unistring.String)(unsafe.Add(self.data, known.names)) {
		// A name in UTF-16 starts with a byte order mark.
		if name == "" || name[0] >= utf8.RuneSelf || '0' <= name[0] && name[0] <= '9' || kindOf(properties[name]) == known.described {
			return keys[:before], false
		}
		keys = append(keys, string(name))
	}
	return keys, true
}

func selfOf(object *goja.Object) face {
	return *(*face)(unsafe.Add(unsafe.Pointer(object), known.self))
}

// DenseItems returns an array's own store, to be read only, if goja takes it to have
// no holes. For any other value it returns nil. A hole that goja has overlooked is a nil item.
func DenseItems(value goja.Value) []goja.Value {
	object, ok := value.(*goja.Object)
	if !ok || selfOf(object).kind != known.array {
		return nil
	}
	array := selfOf(object).data
	if items := *(*[]goja.Value)(unsafe.Add(array, known.items)); len(items) == *(*int)(unsafe.Add(array, known.filled)) {
		return items
	}
	return nil
}

// RegExpSource returns the place of a regular expression's source text, or nil for another object.
func RegExpSource(object *goja.Object) *goja.String {
	if self := selfOf(object); self.kind == known.regExp {
		return (*goja.String)(unsafe.Add(self.data, known.text))
	}
	return nil
}

// Units returns a flat string's own code units, to be read only: ASCII as bytes, and any other as UTF-16. A substring is always flat.
func Units(text goja.String) (ascii []byte, wide []uint16, flat bool) {
	switch inner := reflect.ValueOf(text); {
	case inner.Kind() == reflect.String:
		return unsafe.Slice(unsafe.StringData(inner.String()), inner.Len()), nil, true
	case inner.Kind() == reflect.Slice && inner.Type().Elem().Kind() == reflect.Uint16:
		return nil, unsafe.Slice((*uint16)(inner.UnsafePointer()), inner.Len())[1:], true // after a byte order mark
	}
	return nil, nil, false
}
