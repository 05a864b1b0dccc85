//go:build unix

package digest

import "golang.org/x/sys/unix"

// stampOf includes the change time, which no program can set back.
func stampOf(path string) stamp {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return stamp{}
	}
	s := stamp{device: uint64(stat.Dev), inode: stat.Ino, size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano()} //nolint:unconvert // Dev is narrower on macOS
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.kind = file
	case unix.S_IFDIR:
		s.kind = directory
	}
	return s
}
