package workerhost_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost"
)

func (s *shop) save(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.parts, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (s *shop) holds(name, text string) {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join(s.parts, name))
	must(s.t, err)
	equal(s.t, string(data), text)
}

func on(action, path string) input { return input{"action": action, "path": path, "data": "new"} }

func TestFoldersAreReadAndWritten(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	must(t, os.Chtimes(s.save("b.dxf", "0\r\nEOF"), time.Time{}, time.UnixMilli(1234000)))
	s.save("a/Fräser.csv", "")
	s.gives("file", input{"action": "list"}, `["a","b.dxf"]`)
	s.gives("file", on("list", "a/"), `["Fräser.csv"]`)
	s.gives("file", on("text", "./a/../b.dxf"), `"0\r\nEOF"`)
	s.gives("file", on("text", "a/Fräser.csv"), `""`)
	s.gives("file", on("stat", "b.dxf"), `{"size":6,"modified":1234000,"isFile":true,"isDirectory":false}`)
	s.gives("file", on("stat", "."), `"isFile":false,"isDirectory":true`)

	s.gives("file_w", on("write", "programs/2027/a.nc"), "null")
	s.holds("programs/2027/a.nc", "new")
	s.gives("file_w", on("remove", "programs/2027"), "ENOTEMPTY")
	s.gives("file_w", on("remove", "programs/2027/a.nc"), "null")
	s.gives("file_w", on("remove", "programs/2027"), "null")
	s.gives("binary_w", nil, `["000102ff","000102ff","0102","ff"]`)

	for want, request := range map[string]input{
		"ENOENT: cannot read": on("text", "missing"), "ENOENT: cannot stat": on("stat", "missing"), "ENOENT: cannot remove": on("remove", "missing"),
		"EISDIR: cannot read": on("read", "a"), "EISDIR: cannot write": on("write", "a"), "it is a folder": on("write", "new/"),
		"ENOTDIR: cannot list": on("list", "b.dxf"), "ENOTDIR: cannot write": on("write", "b.dxf/c"),
		"the granted folder itself": on("remove", "a/.."), "no NUL": on("text", "a\x00"), "EINVAL": on("text", ""),
		"a path must be a string": {"action": "text"}, "write takes a string": {"action": "write", "path": "b.dxf", "data": input{}},
		"for reading only": {"folder": "library", "action": "write", "path": "a", "data": ""},
	} {
		if result := s.gives("file_w", request, want); strings.Contains(result, s.root) {
			t.Errorf("%s shows where the folder is", result)
		}
	}
	s.holds("b.dxf", "0\r\nEOF")
}

func TestTextIsReadAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, saved := range []string{"Ø6 €", "\ufeffØ6 €", "\xff\xfe\xd8\x006\x00 \x00\xac\x20", "\xfe\xff\x00\xd8\x006\x00 \x20\xac", "\xd86 \x80", "Ø6 \x80"} {
		s.save("a.csv", saved)
		equal(t, s.gives("file", on("text", "a.csv")), `"Ø6 €"`)
	}
	s.save("a.csv", "\xff\xfe\x3d\xd8\x27\xdd")
	equal(t, s.gives("file", on("text", "a.csv")), `"🔧"`)
}

func TestNoPathLeavesItsFolder(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	outside := s.save("../outside.txt", "old")
	s.save("sub/inside.txt", "old")
	paths := []string{"..", "../outside.txt", "sub/../../outside.txt", "../library", outside}
	links := map[string]string{"relative": "../outside.txt", "absolute": outside, "up": "..", "dangling": "../new.txt", "sub/chain": "../relative", "near": "sub/inside.txt", "loop": "loop"}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(s.parts, name)); err != nil {
			t.Skip(err)
		}
	}
	for _, path := range append(paths, "relative", "absolute", "up/outside.txt", "up/new/new.txt", "dangling", "sub/chain") {
		for _, action := range []string{"read", "list", "stat", "write"} {
			s.gives("file_w", on(action, path), "AccessError OUTSIDE_FOLDER")
		}
	}
	for _, path := range append(paths, "up/outside.txt") {
		s.gives("file_w", on("remove", path), "AccessError OUTSIDE_FOLDER")
	}
	s.gives("file_w", on("write", "loop"), "ELOOP")
	s.gives("file_w", on("remove", "relative"), "null")
	s.holds("../outside.txt", "old")
	entries, _ := os.ReadDir(s.root)
	equal(t, len(entries), 3)

	s.gives("file_w", on("write", "near"), "null")
	s.holds("sub/inside.txt", "new")
}

func TestTheApplicationsOwnFoldersAreNotGranted(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	state := s.config.PrivateDirs[0]
	failsWith(t, workerhost.CheckFolder(s.root, state), nil, "is, holds or lies inside") // before it exists
	must(t, os.MkdirAll(filepath.Join(state, "secrets"), 0o700))
	must(t, workerhost.CheckFolder(s.parts, state))
	failsWith(t, workerhost.CheckFolder(s.save("a", "")), nil, "not a folder")
	for _, path := range []string{state, filepath.Join(state, "secrets"), s.root, filepath.Dir(s.root)} {
		failsWith(t, workerhost.CheckFolder(path, state), nil, "is, holds or lies inside")
		s.regrant(func(a *workerhost.Access) { a.Folders["parts"] = path })
		s.gives("file", on("list", "."), "NOT_GRANTED", "is, holds or lies inside")
	}

	// The folder is looked at again for each use.
	must(t, os.Remove(s.library))
	s.gives("file", input{"folder": "library", "action": "list"}, "the folder library cannot be opened: it does not exist")
	if os.Symlink(filepath.Join(state, "secrets"), s.library) == nil {
		s.gives("file", input{"folder": "library", "action": "list"}, "is, holds or lies inside")
	}
}

func TestFilesAreLimited(t *testing.T) {
	s := newShop(t)
	const most = 64 << 20
	huge := s.save("huge", "")
	must(t, os.Truncate(huge, most))
	s.gives("bytes", input{"path": "huge"}, fmt.Sprint(most))
	s.gives("characters", input{"path": "huge"}, fmt.Sprint(most))
	must(t, os.Truncate(huge, most+1))
	s.gives("bytes", input{"path": "huge"}, "AccessError OVER_LIMIT", "64 MiB")
	s.gives("file", on("stat", "huge"), fmt.Sprint(most+1))
	s.gives("fill_w", input{"path": "huge", "size": most + 1}, "AccessError OVER_LIMIT", "64 MiB")
	s.gives("fill_w", input{"path": "huge", "size": most}, "null")

	equal(t, s.Info().Crashes, 0)
}

func TestFilesDoNotPushAWorkerPastItsMemory(t *testing.T) {
	s := newShop(t, func(s *shop) { s.options.Limits.MemoryMB = 80 })
	path := s.save("a.nc", "Ø")
	must(t, os.Truncate(path, 30<<20))
	s.gives("bytes", input{"path": "a.nc"}, "ENOMEM", "raise --memory-limit")
	must(t, os.Truncate(path, 14<<20))
	for range 3 {
		s.gives("characters", input{"path": "a.nc"}, fmt.Sprint(14<<20-1))
	}
	must(t, os.Truncate(path, 20<<20))
	s.gives("characters", input{"path": "a.nc"}, "ENOMEM", "use read")
	must(t, os.Truncate(path, 2<<20))
	s.gives("sum", input{"path": "a.nc", "count": 60}, fmt.Sprint(120<<20))
	equal(t, s.Info().Crashes, 0)
}

func TestWritesAreAtomic(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const size = 1 << 20
	path := s.save("a.nc", strings.Repeat("x", size))
	wait := begin(t.Context(), s.Plugin, "fill_w", fmt.Sprintf(`{"path":"a.nc","size":%d}`, size))
	eventually(t, "the new content", func() bool {
		data, err := os.ReadFile(path)
		must(t, err)
		equal(t, bytes.Count(data, data[:1]), size)
		return data[0] == 'G'
	})
	_, err := wait()
	must(t, err)
	entries, _ := os.ReadDir(s.parts)
	equal(t, len(entries), 1)
}

func BenchmarkReadFile(b *testing.B) {
	s := newShop(b)
	s.save("a.nc", strings.Repeat("G1 X10.000 Y20.0000\n", 1_000_000))
	for _, tool := range []string{"bytes", "characters"} {
		b.Run(tool, func(b *testing.B) {
			for b.Loop() {
				s.gives(tool, input{"path": "a.nc"}, "20000000")
			}
		})
	}
}
