package content

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"
)

const (
	png        = `{"_content":"image","mimeType":"image/png","data":"iVBORwkJ"}`
	pngStandIn = `{"_content":"image","name":"%s.png","mimeType":"image/png","size":6}`
	code       = `{"text":"G21\nM30","_content":"text"}`
)

func describe(parts *Parts) string {
	var items []string
	for _, item := range parts.Items {
		items = append(items, fmt.Sprintf("%s %s %q %x", item.Type, item.Name, item.Text, item.Data))
	}
	return strings.Join(items, "; ")
}

func TestResultsAreTakenApart(t *testing.T) {
	for _, test := range []struct {
		result, json, items string
		bare                bool
	}{
		{code, `"G21\nM30"`, `text  "G21\nM30" `, true},
		{`[` + code + `,` + png + `]`, `["G21\nM30",` + fmt.Sprintf(pngStandIn, "image") + `]`, `text  "G21\nM30" ; image image.png "" 89504e470909`, true},
		{`[` + code + `,1.50]`, `["G21\nM30",1.50]`, ``, false},
		{`{"n":1e400,"a":{"views":[` + png + `]},"nc":` + code + `}`, `{"n":1e400,"a":{"views":[` + fmt.Sprintf(pngStandIn, "views") + `]},"nc":"G21\nM30"}`, `image views.png "" 89504e470909`, false},
		{`{"../x":` + png + `}`, `{"../x":` + fmt.Sprintf(pngStandIn, "image") + `}`, `image image.png "" 89504e470909`, false},
		{`{"_content":"image","mimeType":"image/svg+xml","data":"PHN2Zy8+"}`, `{"_content":"file","name":"image.svg","mimeType":"image/svg+xml","size":6}`, `file image.svg "<svg/>" `, true},
		{`{"_content":"image","mimeType":"IMAGE/JPG","data":"/9j/"}`, `{"_content":"image","name":"image.jpeg","mimeType":"image/jpeg","size":3}`, `image image.jpeg "" ffd8ff`, true},
		{`{"_content":"file","name":"ø 1.nc","mimeType":"text/plain","data":"/w=="}`, `{"_content":"file","name":"ø 1.nc","mimeType":"text/plain","size":1}`, `file ø 1.nc "" ff`, true},
		{`{"_content":"text","text":"ok\ud83d","inner":` + png + `}`, "\"ok\uFFFD\"", "text  \"ok\uFFFD\" ", true},
		{`{"content":[{"type":"text","text":"42"}]}`, `"42"`, `text  "42" `, true},
		{`{"content":[{"type":"resource","resource":{"uri":"file:///x/..%2fa.nc","text":"G21"}}],"structuredContent":{"n":1}}`, `{"n":1}`, `file a.nc "G21" `, false},
	} {
		parts, err := Find([]byte(test.result))
		if err != nil || parts == nil {
			t.Errorf("%s: %v, %v", test.result, parts, err)
		} else if string(parts.JSON) != test.json || describe(parts) != test.items || parts.Bare != test.bare || strings.Contains(parts.Text(), "iVBOR") {
			t.Errorf("%s\nJSON %s\nitems %s\nbare %v\ntext %s", test.result, parts.JSON, describe(parts), parts.Bare, parts.Text())
		}
	}
}

func TestOtherDataIsLeftAlone(t *testing.T) {
	for _, result := range []string{
		`1`, `{"content":"text"}`, `{"content":[]}`, `{"content":[1]}`, `{"title":{"_content":"A photo"}}`, `"\"_content\":\"image\""`,
		`{"type":"doc","content":[{"type":"text","text":"a"}]}`, `{"content":[{"type":"image","src":"a.png"}]}`, `{"a\"_content":"image"}`,
	} {
		if parts, err := Find([]byte(result)); parts != nil || err != nil {
			t.Errorf("%s: %+v, %v", result, parts, err)
		}
	}
	plain := []byte(`{"holes":[1,2],"note":"a\nb \u0001"}`)
	if allocations := testing.AllocsPerRun(10, func() { _, _ = Find(WellFormed(plain)) }); allocations > 0 {
		t.Errorf("a plain result costs %v allocations", allocations)
	}
}

func TestBadContentIsNamed(t *testing.T) {
	tests := map[string]string{
		`{"a":[0,{"_content":"video","data":"AA=="}]}`:                            `at /a/1 is not valid: _content must be "text", "image" or "file", not "video"`,
		`{"_content":"text","text":5}`:                                            "text must be a string",
		`{"_content":"image","mimeType":"text/html","data":"AA=="}`:               `cannot have the mimeType "text/html"`,
		`{"_content":"image","mimeType":"png","data":"AA=="}`:                     "must be a media type",
		`{"_content":"image","mimeType":"image/png","data":"A!=="}`:               "base64",
		`{"_content":"image","mimeType":"image/png","data":[1]}`:                  "base64",
		`{"_content":"image","mimeType":"image/png","data":""}`:                   "empty",
		`{"_content":"file","name":"a","mimeType":"text/plain"}`:                  "needs its content",
		`{"_content":"file","name":"a","mimeType":"text/plain\r\n","text":""}`:    "must be a media type",
		`{"content":[{"type":"image","mimeType":"image/png","data":"data:,AA"}]}`: "at /content/0 is not valid: data must be",
		`{"content":[{"type":"resource","resource":{"uri":"a.nc","text":""}}]}`:   "uri must be",
		`[` + strings.Repeat(png+",", maxAttachments) + png + `]`:                 "over 1000",
	}
	for _, name := range []string{"../x", `..\\x`, "/etc/x", "..", "", "C:x", `a\u0000`, `a\n`, `\u202egnp.exe`, strings.Repeat("x", 256)} {
		tests[`{"_content":"file","name":"`+name+`","mimeType":"text/plain","text":""}`] = "is not a file name"
	}
	for result, want := range tests {
		if _, err := Find([]byte(result)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: %v", result, err)
		}
	}
}

func TestWellFormedAgreesWithADecoder(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{`\ud83d`, `\uDD27`, `\\`, `ud83d`, `\n`, `\u0041`, `🔧`}))
	rapid.Check(t, func(t *rapid.T) {
		value := []byte(`"` + strings.Join(pieces.Draw(t, "pieces"), "") + `"`)
		before := bytes.Clone(value)
		want, _ := unquote(value)
		if got, err := jsontext.AppendUnquote(nil, WellFormed(value)); err != nil || string(got) != want || !bytes.Equal(value, before) {
			t.Fatalf("%s gave %q, %v", before, got, err)
		}
	})
}

func FuzzFind(f *testing.F) {
	f.Add([]byte(`{"a":[` + png + `,` + code + `]}`))
	f.Add([]byte(`{"content":[{"type":"resource","resource":{"uri":"a:b","blob":""}}],"structuredContent":` + png + `}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		result := jsontext.Value(bytes.Clone(input))
		if result.Compact() != nil {
			return
		}
		parts, err := Find(result)
		if parts == nil || err != nil {
			return
		}
		if !jsontext.Value(parts.JSON).IsValid(lenient, jsontext.AllowDuplicateNames(true)) {
			t.Errorf("JSON %s", parts.JSON)
		}
		for _, item := range parts.Items {
			if item.Type != Text && !isFileName(item.Name) {
				t.Errorf("name %q", item.Name)
			}
		}
	})
}
