package jsonfile

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff[\"a\"]\r\n":                      "",
		"\xff\xfe[\x00\"\x00a\x00\"\x00]\x00":    "",
		"\xfe\xff\x00[\x00\"\x00a\x00\"\x00]":    "",
		"":                                       "line 1: the file is empty",
		"[\r\n\"a\",\r\n]":                       "line 2: JSON allows no comma",
		"[\n// note\n]":                          "line 2: JSON allows no comments",
		"```json\n[]\n```":                       "line 1: this is a Markdown code fence",
		"[“a”]":                                  "line 1: JSON needs plain double quotes",
		"['a']":                                  "line 1: JSON needs plain double quotes",
		"[\"Fr\xe4ser\"]":                        "line 1: the text is not UTF-8",
		"[\x00\"\x00a\x00\"\x00]\x00":            "line 1: the text is not UTF-8",
		"[\n\"a\"":                               "line 2: the JSON ends too soon",
		"[\n\"a\",\n1]":                          "line 3: item 2 must be a string",
		"{\"enabled\": [\"com.example.first\"]}": "line 1: the document must be an array",
	} {
		var list []string
		err := Decode([]byte(text), &list)
		if want == "" && (err != nil || list[0] != "a") || want != "" && (err == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%q: got %q, %v; want %q", text, list, err, want)
		}
	}
}

func TestUpdateLosesNoChange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "list.json")
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			if err := Update(path, 0o644, func(list *[]int) error { *list = append(*list, i); return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	var list []int
	if err := Load(path, &list); err != nil || len(list) != 20 {
		t.Fatalf("got %v, %v", list, err)
	}
}

func TestUpdateKeepsAMalformedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list.json")
	if err := WriteFile(path, []byte("[1,"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Update(path, 0o600, func(*[]int) error { return nil })
	if kept, _ := os.ReadFile(path); err == nil || !strings.HasPrefix(err.Error(), path+":1:") || string(kept) != "[1," {
		t.Fatalf("got %v, and the file holds %q", err, kept)
	}
	if _, err := ReadFile(path, 2); err == nil {
		t.Error("a file over the limit was read")
	}
}

func TestALaterVersionIsRefusedWhateverItsShape(t *testing.T) {
	type names struct {
		Version1
		Names []string `json:"names"`
	}
	const newer = "has format version 2, and this sidecar reads version 1: upgrade the sidecar"
	path := filepath.Join(t.TempDir(), "names.json")
	for content, want := range map[string]string{
		`{"names":["a"]}`:               "",
		`{"version":1,"names":["a"]}`:   "",
		`{"version":2,"names":["a"]}`:   newer,
		`{"names":{"a":1},"version":2}`: newer,
		`{"version":"2"}`:               "version must be a number",
	} {
		if err := WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Update(path, 0o600, func(*names) error { return nil })
		after, _ := os.ReadFile(path)
		if want == "" && (err != nil || !strings.HasPrefix(string(after), "{\n  \"version\": 1,")) ||
			want != "" && (err == nil || !strings.HasPrefix(err.Error(), path) || !strings.HasSuffix(err.Error(), want) || string(after) != content) {
			t.Errorf("%s gave %v, and became %s", content, err, after)
		}
	}
}

// Windows does not replace a file that is open.
func TestAWriteWaitsForAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list.json")
	if err := WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	closing := time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
	defer func() { closing.Stop(); _ = reader.Close() }()
	if err := WriteFile(path, []byte("new"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadFile(path, 10); string(got) != "new" {
		t.Errorf("got %q, %v", got, err)
	}
}
