package archive

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	maxPathBytes    = 512
	maxSegmentBytes = 255
)

// CleanName gives the one spelling of a relative path that a Tree uses: forward
// slashes, no empty or "." parts, and composed accents (macOS decomposes them).
// The root is "". It refuses a path that could leave its folder on any system.
func CleanName(raw string) (string, error) {
	name := norm.NFC.String(strings.ReplaceAll(raw, `\`, "/"))
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
	clean := strings.Join(parts, "/")
	switch {
	case len(clean) > maxPathBytes || slices.ContainsFunc(parts, func(part string) bool { return len(part) > maxSegmentBytes }):
		return "", fmt.Errorf("the path %.60q… is too long: the limits are %d bytes, and %d for one name", raw, maxPathBytes, maxSegmentBytes)
	case strings.HasPrefix(name, "/") || slices.Contains(parts, "..") || strings.Index(clean, ":") == 1:
		return "", fmt.Errorf("the path %.200q escapes its folder: it must be relative, without \"..\"", raw)
	case !utf8.ValidString(clean) || strings.ContainsFunc(clean, unicode.IsControl):
		return "", fmt.Errorf("the path %.200q holds a control character or is not UTF-8: rename the file", raw)
	}
	return clean, nil
}

// IsLitter reports whether a file manager, rather than the author, made the file.
func IsLitter(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch strings.ToLower(part) {
		case "__macosx", ".ds_store", "thumbs.db", "desktop.ini":
			return true
		}
		if strings.HasPrefix(part, "._") {
			return true
		}
	}
	return false
}

func checkKind(name string, mode fs.FileMode) error {
	switch {
	case mode&fs.ModeSymlink != 0:
		return fmt.Errorf("%q is a symbolic link: put the file itself in its place", name)
	case !mode.IsRegular() && !mode.IsDir():
		return fmt.Errorf("%q is not a regular file: remove it", name)
	}
	return nil
}

func add(files map[string]*file, name string, f *file) error {
	if files[name] != nil {
		return fmt.Errorf("the name %q is repeated: keep one of the files", name)
	}
	if files[name] = f; len(files) > MaxFiles {
		return errFileCount
	}
	return nil
}

// checkClashes refuses names that some file system would merge, so that an
// archive unpacks to the same files everywhere.
func checkClashes(names []string) error {
	if len(names) > MaxFiles {
		return errFileCount
	}
	taken := make(map[string]string, len(names))
	for _, name := range names {
		for at := name; at != "."; at = path.Dir(at) {
			spelling := at
			if at != name {
				spelling += "/"
			}
			key := strings.ToLower(at)
			other, seen := taken[key]
			if other == spelling {
				break
			}
			if seen {
				return fmt.Errorf("the name %q is repeated as %q, which macOS and Windows cannot tell apart: rename one", other, spelling)
			}
			taken[key] = spelling
		}
		if len(taken) > len(names)+MaxFiles {
			return errFileCount
		}
	}
	return nil
}
