package digest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
}

func sum(t testing.TB, folder *Folder) string {
	t.Helper()
	digest, err := folder.Sum()
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

// fill makes the folder "root" in the working directory, with links to its neighbours.
func fill(t testing.TB, files int) *Folder {
	t.Chdir(t.TempDir())
	err := errors.Join(
		write("root/sub/file", "old"), write("outside/file", "old"), write("other/file", "new"), os.Link("root/sub/file", "hard"),
		os.Symlink("outside", "hop"), os.Symlink("../hop", "root/link"), os.Symlink("../absent", "root/dangling"), os.Symlink("..", "root/sub/loop"),
	)
	for i := range files {
		err = errors.Join(err, write(fmt.Sprintf("root/many/%d/%d", i/50, i), "x"))
	}
	if err != nil {
		t.Fatal(err)
	}
	folder := New("root")
	t.Cleanup(folder.Close)
	return folder
}

// settle returns once the folder answers by its fastest way.
func settle(t testing.TB, folder *Folder) (digest string) {
	for sum(t, folder); !folder.sweep(); sum(t, folder) {
		time.Sleep(5 * time.Millisecond)
	}
	for range watchSweeps {
		digest = sum(t, folder)
	}
	return digest
}

func TestEveryChangeShowsAtOnce(t *testing.T) {
	changes := map[string]func() error{
		"same size and time": func() error {
			info, _ := os.Stat("root/sub/file")
			return errors.Join(write("root/sub/file", "new"), os.Chtimes("root/sub/file", info.ModTime(), info.ModTime()))
		},
		"added":           func() error { return write("root/sub/more", "") },
		"removed":         func() error { return os.Remove("root/sub/file") },
		"renamed":         func() error { return os.Rename("root/sub/file", "root/sub/other") },
		"hard link":       func() error { return write("hard", "new") },
		"link's target":   func() error { return write("outside/file", "new") },
		"link redirected": func() error { return errors.Join(os.Remove("hop"), os.Symlink("other", "hop")) },
		"link completed":  func() error { return write("absent", "") },
		"root swapped":    func() error { return errors.Join(os.Rename("root", "old"), os.Rename("other", "root")) },
	}
	for _, files := range []int{0, watchEntries} {
		for name, change := range changes {
			t.Run(fmt.Sprint(name, files), func(t *testing.T) {
				folder := fill(t, files)
				before := settle(t, folder)
				if err := errors.Join(write("root/sub/__pycache__/file.pyc", ""), write("root/sub/file", "old")); err != nil || settle(t, folder) != before {
					t.Fatal("a cache, or saving a file as it was, counted as a change: ", err)
				}
				if err := change(); err != nil {
					t.Fatal(err)
				}
				if after := sum(t, folder); after == before || after != sum(t, New("root")) {
					t.Error("the digest did not follow")
				}
			})
		}
	}
}

func TestChangesWithinOneClockTick(t *testing.T) {
	folder, last := fill(t, 0), ""
	for i := range 100 {
		if err := write("root/sub/file", fmt.Sprintf("%03d", i)); err != nil {
			t.Fatal(err)
		}
		digest := sum(t, folder)
		if digest == last {
			t.Fatalf("change %d was missed", i)
		}
		last = digest
	}
}

func BenchmarkUnchanged(b *testing.B) {
	for _, files := range []int{10, 10_000} {
		b.Run(fmt.Sprint(files, "files"), func(b *testing.B) {
			folder := fill(b, files)
			settle(b, folder)
			for b.Loop() {
				sum(b, folder)
			}
		})
	}
}
