//go:build unix

package filetime

import (
	"time"

	"golang.org/x/sys/unix"
)

// Changed follows symbolic links.
func Changed(path string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return time.Unix(stat.Ctim.Unix()), err
}
