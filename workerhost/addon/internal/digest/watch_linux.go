package digest

import (
	"errors"

	"golang.org/x/sys/unix"

	"github.com/pluginhost/pluginhost/workerhost/internal/stamp"
)

// watch proves in one system call that no entry changed. The kernel queues an
// event before the write that causes it returns, so an empty queue is exact.
// fsnotify reads the queue in the background, and so cannot give that proof.
type watch struct{ fd int }

// startWatch returns nil where the kernel cannot see every change, or has no
// watches to spare. Files are watched too, for writes through a hard link.
func startWatch(entries map[string]entry) *watch {
	const changes = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
		unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	w := &watch{fd}
	for path, entry := range entries {
		if entry.stamp == (stamp.Stamp{}) {
			continue
		}
		if _, err := unix.InotifyAddWatch(fd, path, changes); err != nil || entry.stamp.Kind == stamp.Directory && !isLocal(path) {
			w.close()
			return nil
		}
	}
	return w
}

func isLocal(path string) bool {
	var system unix.Statfs_t
	if unix.Statfs(path, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}

func (w *watch) quiet() bool {
	if w == nil {
		return false
	}
	var event [unix.SizeofInotifyEvent + unix.NAME_MAX + 1]byte
	_, err := unix.Read(w.fd, event[:])
	return errors.Is(err, unix.EAGAIN)
}

func (w *watch) close() { _ = unix.Close(w.fd) }
