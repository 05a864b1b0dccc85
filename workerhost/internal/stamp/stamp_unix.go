//go:build unix

package stamp

import "golang.org/x/sys/unix"

// Of includes the change time, which no program can set back.
func Of(path string) Stamp {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return Stamp{}
	}
	s := Stamp{device: uint64(stat.Dev), inode: stat.Ino, Size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano()} //nolint:unconvert // Dev is narrower on macOS
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.Kind = File
	case unix.S_IFDIR:
		s.Kind = Directory
	}
	return s
}
