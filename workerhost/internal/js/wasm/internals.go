package wasm

import (
	"errors"
	"io"
	"reflect"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// wazero's API has no tables, no function references, and no cache but a directory, which the sandbox hides.
// This file is all that reaches past the API. It goes by the names and types of fields, so a version of wazero
// that changes them makes it panic, and checkInternals tries each before any plugin depends on it.

var errInternals = errors.New("WebAssembly does not work with the version of wazero that this program was built with")

// internals is the inside of one of wazero's instances.
type internals struct {
	api.Module
	fields reflect.Value
	engine moduleEngine
}

type moduleEngine interface {
	// NewFunction returns a caller with a stack of its own, which can make one call at a time.
	NewFunction(index uint32) api.Function
	// FunctionInstanceReference returns a funcref, which is an address that the collector does not see.
	FunctionInstanceReference(index uint32) uintptr
}

type tableInternals struct {
	elements *[]uintptr
	grower
}

type grower interface {
	Grow(delta uint32, fill uintptr) (before uint32)
}

type globalInternals interface {
	Value() (low, high uint64)
	SetValue(low, high uint64)
}

func internalsOf(module api.Module) internals {
	fields := reflect.ValueOf(module).Elem()
	return internals{module, fields, fields.FieldByName("Engine").Interface().(moduleEngine)}
}

func (i internals) table(index uint32) tableInternals {
	table := i.fields.FieldByName("Tables").Index(int(index))
	return tableInternals{table.Elem().FieldByName("References").Addr().Interface().(*[]uintptr), table.Interface().(grower)}
}

func (i internals) global(index uint32) globalInternals {
	return i.fields.FieldByName("Globals").Index(int(index)).Interface().(globalInternals)
}

// initialize gives a global the value that the constant expressions of other modules see too.
func (i internals) initialize(index uint32, value uint64) {
	i.fields.FieldByName("Globals").Index(int(index)).Elem().FieldByName("Val").SetUint(value)
	i.global(index).SetValue(value, 0)
}

// references visits the funcrefs that were made for the instance's own functions, after the first ones, and returns how many there are.
func (i internals) references(skip int, visit func(reference uintptr, index uint32)) int {
	made := reflect.ValueOf(i.engine).Elem().FieldByName("localFunctionInstances")
	for n := skip; n < made.Len(); n++ {
		visit(made.Index(n).Pointer(), uint32(made.Index(n).Elem().FieldByName("indexInModule").Uint()))
	}
	return made.Len()
}

// fileCache is what wazero asks for machine code.
type fileCache interface {
	Get(key [32]byte) (content io.ReadCloser, ok bool, err error)
	Add(key [32]byte, content io.Reader) error
	Delete(key [32]byte) error
}

func compilationCacheOver(files fileCache) wazero.CompilationCache {
	cache := wazero.NewCompilationCache()
	field := reflect.ValueOf(cache).Elem().FieldByName("fileCache")
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(files))
	return cache
}

// probe is (module (table 1 funcref) (global i32 (i32.const 7)) (elem (i32.const 0) 1) (func) (func)).
const probe = "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x03\x02\x00\x00\x04\x04\x01\x70\x00\x01" +
	"\x06\x06\x01\x7f\x00\x41\x07\x0b\x09\x07\x01\x00\x41\x00\x0b\x01\x01\x0a\x07\x02\x02\x00\x0b\x02\x00\x0b"

func (e *engine) checkInternals() error {
	inside, err := e.instantiateBinary(background, []byte(probe))
	if err != nil {
		return err
	}
	indexes := map[uintptr]uint32{}
	inside.references(0, func(reference uintptr, index uint32) { indexes[reference] = index })
	value, _ := inside.global(0).Value()
	inside.initialize(0, 0)
	if value != 7 || indexes[(*inside.table(0).elements)[0]] != 1 {
		return errInternals
	}
	return nil
}
