package tether

import "golang.org/x/sys/unix"

// Tie has the kernel kill a process group when this process ends, or at release.
//
// Pdeathsig would reach the leader only, and follows the thread that forked. Instead we hold both ends of
// a pipe whose "I/O is possible" signal is SIGKILL to the group: whichever end closes first raises it on the other.
func Tie(leader int) (release func(), err error) {
	release, _, err = TieLoosely(leader)
	return release, err
}

// TieLoosely is Tie, with untie to call in place of release. It lets the group live on.
func TieLoosely(leader int) (release, untie func(), err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, err
	}
	for _, end := range ends {
		for _, setting := range [][2]int{{unix.F_SETOWN, -leader}, {unix.F_SETSIG, int(unix.SIGKILL)}, {unix.F_SETFL, unix.O_ASYNC}} {
			_, _ = unix.FcntlInt(uintptr(end), setting[0], setting[1]) // an orderly end does not depend on it
		}
	}
	release = func() {
		_ = unix.Close(ends[0])
		_ = unix.Close(ends[1])
	}
	return release, func() {
		for _, end := range ends {
			_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, 0)
		}
		release()
	}, nil
}
