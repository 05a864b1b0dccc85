package archive

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
)

type files = archivetest.Files

var must = archivetest.Must

func read(data []byte) (*Tree, error) { return ReadZip(bytes.NewReader(data), int64(len(data))) }

func unpack(t *testing.T, data []byte) files {
	t.Helper()
	tree, err := read(data)
	must(t, err)
	dir := t.TempDir()
	must(t, tree.Extract(dir))
	return archivetest.Read(t, os.DirFS(dir))
}

// rawZip writes headers as they are, each followed by body.
func rawZip(t testing.TB, body []byte, headers ...zip.FileHeader) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, header := range headers {
		header.CompressedSize64 = uint64(len(body))
		out, err := writer.CreateRaw(&header)
		must(t, err)
		_, err = out.Write(body)
		must(t, err)
	}
	must(t, writer.Close())
	return packed.Bytes()
}

func withMode(name string, mode fs.FileMode) zip.FileHeader {
	header := zip.FileHeader{Name: name}
	header.SetMode(mode)
	return header
}

func numbered(count int, suffix string) []zip.FileHeader {
	headers := make([]zip.FileHeader, count)
	for i := range headers {
		headers[i].Name = strconv.Itoa(i) + suffix
	}
	return headers
}

func TestArchivesAsPeopleMakeThem(t *testing.T) {
	want := files{"manifest.json": "{}", "lib/café.js": "x"}
	for tool, given := range map[string]files{
		"Finder": {
			"My Plugin/": "", "My Plugin/manifest.json": "{}", "My Plugin/lib/cafe\u0301.js": "x", "My Plugin/.DS_Store": "junk",
			"__MACOSX/": "", "__MACOSX/My Plugin/._manifest.json": "junk", ".DS_Store": "junk",
		},
		"PowerShell": {`plugin\`: "", `plugin\lib\`: "", `plugin\manifest.json`: "{}", `plugin\lib\café.js`: "x", `plugin\Thumbs.db`: "junk"},
		"Explorer":   {"manifest.json": "{}", "lib/caf\x82.js": "x"},
		"bsdtar":     {"./": "", "./manifest.json": "{}", "./._manifest.json": "junk", "./lib/café.js": "x"},
	} {
		if diff := cmp.Diff(want, unpack(t, given.Zip(t))); diff != "" {
			t.Errorf("%s: %s", tool, diff)
		}
	}
	twoFolders := files{"a/x": "1", "b/x": "2"}
	if diff := cmp.Diff(twoFolders, unpack(t, twoFolders.Zip(t))); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	named := func(names ...string) []byte {
		var headers []zip.FileHeader
		for _, name := range names {
			headers = append(headers, zip.FileHeader{Name: name})
		}
		return rawZip(t, nil, headers...)
	}
	good := files{"a": strings.Repeat("text", 100)}.Zip(t)
	for _, c := range []struct {
		cause   string
		archive []byte
	}{
		{"escapes", named("../x")},
		{"escapes", named(`a\..\..\x`)},
		{"escapes", named("a/../b")},
		{"escapes", named("/etc/x")},
		{"escapes", named(`\\server\share`)},
		{"escapes", named(`C:\x`)},
		{"escapes", named("./C:x")},
		{"escapes", named("../")},
		{"escapes", named("__MACOSX/../../x")},
		{"control character", named("a\nb")},
		{"control character", named("a\x00b")},
		{"too long", named(strings.Repeat("a", 256))},
		{"too long", named(strings.Repeat("a/", 300) + "a")},
		{"no name", named(".")},
		{"repeated", named("a", "a")},
		{"repeated", named("a/b", `a\b`)},
		{"repeated", named("a", "./a")},
		{"repeated", named("é", "e\u0301")},
		{"repeated", named("a.js", "A.js")},
		{"repeated", named("lib/a", "Lib/b")},
		{"repeated", named("a", "a/b")},
		{"symbolic link", rawZip(t, nil, withMode("a", fs.ModeSymlink|0o777))},
		{"not a regular file", rawZip(t, nil, withMode("a", fs.ModeNamedPipe))},
		{"encrypted", rawZip(t, nil, zip.FileHeader{Name: "a", Flags: flagEncrypted})},
		{"compression method 12", rawZip(t, nil, zip.FileHeader{Name: "a", Method: 12})},
		{"damaged", rawZip(t, []byte("x"), zip.FileHeader{Name: "a", UncompressedSize64: 1, CRC32: 1})},
		{"damaged", rawZip(t, []byte("x"), zip.FileHeader{Name: "a", UncompressedSize64: 2})},
		{"truncated", good[:len(good)/2]},
		{"truncated", good[:len(good)-1]},
		{"not a ZIP", nil},
	} {
		if _, err := read(c.archive); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q, got %v for %.80q", c.cause, err, c.archive)
		}
	}
}

func TestLimits(t *testing.T) {
	mebibyte := make([]byte, 1<<20)
	var deflated bytes.Buffer
	compressor, _ := flate.NewWriter(&deflated, flate.BestSpeed)
	_, err := compressor.Write(mebibyte)
	must(t, errors.Join(err, compressor.Close()))
	bomb := func(count int, statedSize uint64) []byte {
		headers := numbered(count, "")
		for i := range headers {
			headers[i].Method, headers[i].UncompressedSize64, headers[i].CRC32 = zip.Deflate, statedSize, crc32.ChecksumIEEE(mebibyte)
		}
		return rawZip(t, deflated.Bytes(), headers...)
	}
	for name, archive := range map[string][]byte{"200 MiB": bomb(200, 1<<20), "10,000 files": rawZip(t, nil, numbered(MaxFiles, "/a")...)} {
		if _, err := read(archive); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, archive := range map[string][]byte{
		"packed":           make([]byte, MaxPacked+1),
		"unpacked":         bomb(201, 1<<20),
		"sizes that wrap":  bomb(2, 1<<63),
		"files":            rawZip(t, nil, numbered(MaxFiles+1, "")...),
		"folders":          rawZip(t, nil, numbered(200, strings.Repeat("/a", 100))...),
		"an endless index": rawZip(t, nil, numbered(17_000, strings.Repeat("/", 500))...),
	} {
		if _, err := read(archive); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := read(bomb(201, 10)); err == nil || !strings.Contains(err.Error(), "stated size") {
		t.Errorf("a bomb that lies about its size: %v", err)
	}
}

func TestAFileThatChangesAfterHashingIsNotWritten(t *testing.T) {
	dir := files{"a": "one"}.Write(t, t.TempDir())
	tree, err := ReadDir(dir, func(string, fs.FileInfo) bool { return false })
	must(t, err)
	files{"a": "two"}.Write(t, dir)
	_, zipErr := tree.Zip()
	for _, err := range []error{zipErr, tree.Extract(t.TempDir())} {
		if err == nil || !strings.Contains(err.Error(), "changed") {
			t.Errorf("got %v", err)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		given := files(rapid.MapOfN(rapid.StringMatching(`([a-cé ]{1,3}/){0,3}[a-c]{1,3}\.js`), rapid.String(), 0, 6).Draw(r, "files"))
		given["root"] = ""
		tree, err := read(given.Zip(t))
		if err != nil {
			r.Fatal(err)
		}
		again, err := tree.Zip()
		if err != nil {
			r.Fatal(err)
		}
		index, err := zip.NewReader(bytes.NewReader(again), int64(len(again)))
		if err != nil || !maps.Equal(archivetest.Read(t, index), given) {
			r.Fatalf("the files came back changed: %v", err)
		}
	})
}

func FuzzReadZip(f *testing.F) {
	f.Add(files{"p/manifest.json": "{}", `p\lib\a.js`: "x", "__MACOSX/._a": ""}.Zip(f))
	f.Add(rawZip(f, nil, zip.FileHeader{Name: "../a"}, withMode("b", fs.ModeSymlink)))
	f.Add(rawZip(f, nil, zip.FileHeader{Name: "a/b"}, zip.FileHeader{Name: "a/c\x82"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := read(data)
		if err != nil {
			return
		}
		dir := t.TempDir()
		must(t, tree.Extract(dir))
		for name := range tree.Sums() {
			if !filepath.IsLocal(name) {
				t.Fatalf("accepted %q", name)
			}
		}
		onDisk, err := ReadDir(dir, func(string, fs.FileInfo) bool { return false })
		must(t, err)
		if diff := cmp.Diff(tree.Sums(), onDisk.Sums()); diff != "" {
			t.Fatal(diff)
		}
	})
}
