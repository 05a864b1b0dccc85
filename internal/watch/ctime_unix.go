//go:build unix

package watch

import (
	"time"

	"golang.org/x/sys/unix"
)

// changedAt is the change time, which unzip and rsync cannot set back as they do the modification time.
func changedAt(path string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return time.Unix(stat.Ctim.Unix()), err
}
