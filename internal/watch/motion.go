package watch

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/internal/filetime"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// A copy or a checkout spends most of its time where no watch is, deep in
// node_modules. So what is here looks at the files' times, and needs no events.

const (
	// A folder is in motion while more than fewFiles have changed within motionWindow. A save changes fewer.
	fewFiles, motionWindow = 4, 300 * time.Millisecond
	// Installing packages may take long. Any other motion that goes on is some program's steady output.
	longestInstall, longestMotion = time.Minute, 3 * time.Second
	// A git lock that is older than this, in a still folder, belongs to an open editor or a crash.
	staleLock = 10 * time.Second
	// A file's time comes from a clock that lags by up to this much.
	clockLag = 10 * time.Millisecond
)

// AwaitStill blocks while many files of a folder are being written, or git is at work on it, but not for ever.
// It returns when it last began to look, which is what Changed wants.
func AwaitStill(ctx context.Context, dir string) (still time.Time) {
	for began := time.Now(); ; {
		still = time.Now()
		if !inMotion(dir, still.Sub(began)) || !sleep(ctx, max(quiet, 2*time.Since(still))) {
			return still
		}
	}
}

func inMotion(dir string, waited time.Duration) bool {
	if waited > longestInstall {
		return false
	}
	lockedAt, locked := gitLock(dir)
	if locked && isSince(lockedAt, time.Now().Add(-staleLock)) {
		return true
	}
	recent, count := time.Now().Add(-motionWindow), 0
	return anyIn(dir, func(path string, isDir, inPackage bool) bool {
		counts := !isDir && !IsScratch(path) && (inPackage || locked || waited < longestMotion)
		if counts && changedSince(path, recent) {
			count++
		}
		return count > fewFiles
	})
}

// gitLock finds the lock that git holds during a checkout, in the repository that a folder lies in.
func gitLock(dir string) (since time.Time, held bool) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if _, err := os.Stat(gitDir); err != nil {
			continue
		}
		// In a submodule or a worktree, it is a file that says where the folder is.
		if pointer, err := jsonfile.ReadFile(gitDir, 1<<20); err == nil {
			if gitDir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")); !filepath.IsAbs(gitDir) {
				gitDir = filepath.Join(dir, gitDir)
			}
		}
		since, err := filetime.Changed(filepath.Join(gitDir, "index.lock"))
		return since, err == nil
	}
	return since, false
}

// Changed reports whether any of the named files of a folder is gone, or has changed
// since a time. The same goes for the folders between it and them, which may have gained a file.
func Changed(dir string, names []string, since time.Time) bool {
	seen := map[string]bool{".": true}
	for _, name := range names {
		for name = filepath.Clean(name); !seen[name]; name = filepath.Dir(name) {
			seen[name] = true
			if at, err := filetime.Changed(filepath.Join(dir, name)); err != nil || isSince(at, since) {
				return true
			}
		}
	}
	return false
}

// AwaitChange is for code that did not load, since what it lacks could appear anywhere. It blocks until code has changed,
// or a file has come or gone, at any depth since a time. It reports false if ctx ends first.
func AwaitChange(ctx context.Context, dir string, since time.Time) bool {
	// A large folder is looked at less often, the longer it has been still.
	for cost := time.Duration(0); sleep(ctx, max(pollInterval, min(time.Since(since)/2, 100*cost))); {
		began := time.Now()
		if anyIn(dir, func(path string, isDir, inPackage bool) bool {
			return (isDir || inPackage || isCode(path)) && changedSince(path, since)
		}) {
			return true
		}
		cost = time.Since(began)
	}
	return false
}

// anyIn reports whether a folder, or anything in it that is not hidden, matches. inPackage means within node_modules.
func anyIn(dir string, matches func(path string, isDir, inPackage bool) bool) bool {
	var search func(dir string, inPackage bool) bool
	search = func(dir string, inPackage bool) bool {
		children, _ := os.ReadDir(dir)
		return matches(dir, true, inPackage) || slices.ContainsFunc(children, func(child fs.DirEntry) bool {
			name := child.Name()
			switch path := filepath.Join(dir, name); {
			case isHidden(name) && name != ".pnpm": // pnpm keeps the packages there
				return false
			case child.IsDir():
				return search(path, inPackage || name == "node_modules")
			default:
				return matches(path, false, inPackage)
			}
		})
	}
	return search(dir, false)
}

func changedSince(path string, since time.Time) bool {
	at, err := filetime.Changed(path)
	return err == nil && isSince(at, since)
}

// isSince is false for a time to come, which is from another machine's clock.
func isSince(at, since time.Time) bool {
	return at.After(since.Add(-clockLag)) && !at.After(time.Now())
}

func sleep(ctx context.Context, duration time.Duration) (whole bool) {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
