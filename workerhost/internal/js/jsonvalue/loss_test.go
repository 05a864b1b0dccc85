package jsonvalue_test

import (
	"slices"
	"testing"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jsonvalue"
)

func TestLossesHaveTheirPlaces(t *testing.T) {
	vm := goja.New()
	codec := jsonvalue.NewCodec(vm)
	for source, want := range map[string][]string{
		`NaN`: {"NaN at "},
		`({gone: undefined, holes: [{x: 1}, {x: 2, y: 0/0}, NaN], "0": -1/0})`:                                       {"Infinity at .0", "NaN at .holes[1].y"},
		`[1, new Map([[1, 2]]), {"a/b": new (class extends Set {})}]`:                                                {"a Map at [1]", "a Set at [2].a/b"},
		`({a: [new Float32Array(2)], b: new ArrayBuffer(1), c: Promise.resolve()})`:                                  {"a typed array at .a[0]", "an ArrayBuffer at .b", "a Promise at .c"},
		`[null, {}, [], new Date(0), new String("a"), new Proxy([], {}), Object.assign(new Map, {toJSON: () => 1})]`: nil,
	} {
		value, err := vm.RunString(source)
		if err != nil {
			t.Fatal(err)
		}
		output, losses, err := codec.EncodeWithLosses(nil, value, 1000)
		var got []string
		for _, loss := range losses {
			got = append(got, loss.Kind.What+" at "+loss.Path(output))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q", source, got, err, want)
		}
	}
}
