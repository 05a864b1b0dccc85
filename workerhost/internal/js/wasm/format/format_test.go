package format

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

// A linkable binary differs from its source only in what Decode says.
func FuzzDecode(f *testing.F) {
	files, _ := filepath.Glob("../testdata/*.wasm")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
		f.Add(data[:len(data)/2])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		outline, linkable, err := Decode(data)
		if err != nil {
			return
		}
		again, _, err := Decode(linkable)
		if err != nil || len(again.Imports) != len(outline.Imports) {
			t.Fatalf("the linkable binary gives %+v, %v", again, err)
		}
		outline.Imports, outline.Customs, outline.Start = again.Imports, nil, nil
		if !reflect.DeepEqual(outline, again) {
			t.Errorf("got %+v, want %+v", again, outline)
		}
	})
}

func TestDefiningRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entity := Entity{Kind: rapid.SampledFrom([]Kind{Table, Memory, Global}).Draw(t, "kind")}
		if entity.Kind == Global {
			entity.Type, entity.Mutable = rapid.SampledFrom([]Type{I32, I64, F32, F64, FuncRef, ExternRef}).Draw(t, "type"), rapid.Bool().Draw(t, "mutable")
		} else if entity.Limits = (Limits{Min: rapid.Uint32().Draw(t, "min"), HasMax: rapid.Bool().Draw(t, "hasMax")}); entity.Limits.HasMax {
			entity.Limits.Max = rapid.Uint32().Draw(t, "max")
		}
		if entity.Kind == Table {
			entity.Type = rapid.SampledFrom([]Type{FuncRef, ExternRef}).Draw(t, "element")
		}
		outline, _, err := Decode(Defining(entity))
		if err != nil || !reflect.DeepEqual(outline.Entities[entity.Kind], []Entity{entity}) {
			t.Fatalf("got %+v, %v", outline, err)
		}
	})
}

func TestSigned(t *testing.T) {
	for encoded, want := range map[string]int32{
		"\x00": 0, "\x3f": 63, "\x40": -64, "\x7f": -1, "\xc0\x00": 64, "\x80\x7f": -128, "\xff\xff\xff\xff\x07": 1<<31 - 1, "\x80\x80\x80\x80\x78": -1 << 31,
	} {
		r := reader{data: []byte(encoded)}
		if got := int32(r.signed()); got != want || r.err != nil || len(r.data) > 0 {
			t.Errorf("%x gives %d and %v, want %d", encoded, got, r.err, want)
		}
	}
}
