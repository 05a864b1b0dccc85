package jsonvalue_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jsonvalue"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestEncodeAgreesWithStringify(t *testing.T) {
	plugin := jstest.Load(t, "testdata/values.js")
	vm := plugin.Realm.VM
	values, texts := plugin.Exports.Get("values").ToObject(vm), plugin.Exports.Get("texts").ToObject(vm)
	for i := range values.Get("length").ToInteger() {
		if got, err := jsonvalue.NewCodec(vm).Encode(nil, values.GetIdx(i), 1000); string(got) != texts.GetIdx(i).String() || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, texts.GetIdx(i))
		}
	}
}

func TestLoneSurrogatesSurvive(t *testing.T) {
	const text = `{"\ud83d":{"\udc00a":"\ud83d"},"\ud83e":2}`
	codec := jsonvalue.NewCodec(goja.New())
	values, err := codec.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := codec.Encode(nil, values[0], 100); string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{`{"__proto__":{"a":[1e2,-0.5,null]},"a":1,"a":2}`, `"\\\ud83d\ude00\ud83d\\u0041\n"`, `[1,`, `[{"":true}]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		codec := jsonvalue.NewCodec(goja.New())
		values, err := codec.Decode(data)
		var want, got any
		if json.Unmarshal(data, &want) != nil || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > pluginsdk.MaxValueDepth || bytes.ContainsRune(data, '\uFFFD') {
			return
		}
		if err != nil || len(values) != 1 {
			t.Fatalf("%q gave %v, %v", data, values, err)
		}
		encoded, err := codec.Encode(nil, values[0], pluginsdk.MaxValueSize)
		if err != nil || json.Unmarshal(encoded, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q came back as %q, %v", data, encoded, err)
		}
	})
}

// BenchmarkCall is a worker's share of a call: arguments in, the tool, the result out.
func BenchmarkCall(b *testing.B) {
	var points []string
	for i := range 2500 {
		points = append(points, fmt.Sprintf(`{"x":%d.25,"y":%[1]d.5,"label":"p%[1]d"}`, i))
	}
	for module, arguments := range map[string]string{
		"small": `{"count":6,"diameter":80}`, "points": `{"points":[` + strings.Join(points, ",") + `]}`, "rows": `{"count":4000}`, "compute": `{"count":60}`,
	} {
		b.Run(module, func(b *testing.B) {
			plugin := jstest.Load(b, "../../../../internal/bench/testdata/"+module+".js")
			codec := jsonvalue.NewCodec(plugin.Realm.VM)
			run, _ := goja.AssertFunction(plugin.Exports.Get("aiTools").ToObject(plugin.Realm.VM).Get("run"))
			var encoded []byte
			b.ReportAllocs()
			for b.Loop() {
				values, err := codec.Decode([]byte(arguments))
				if err != nil {
					b.Fatal(err)
				}
				result, err := run(goja.Undefined(), values...)
				if err == nil && result.ExportType() == reflect.TypeFor[*goja.Promise]() {
					result = result.Export().(*goja.Promise).Result()
				}
				if err == nil {
					encoded, err = codec.Encode(encoded[:0], result, pluginsdk.MaxValueSize)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
