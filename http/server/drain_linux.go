package server

import (
	"context"
	"net"
	"time"

	"golang.org/x/sys/unix"
)

// finishHandshakes stops new connections, and waits until those that the
// kernel has already agreed to are accepted: closing the listener would reset
// them after their request was sent. A client that is ignored here tries again
// in a second and is refused, which a proxy may safely take to another copy.
func finishHandshakes(ctx context.Context, listener *net.TCPListener) {
	const flagsOffset, syn = 13, 0x02 // in a TCP header
	dropSYN := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: flagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: syn, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
		{Code: unix.BPF_RET | unix.BPF_K, K: ^uint32(0)},
	}
	socket, err := listener.SyscallConn()
	if err != nil {
		return
	}
	_ = socket.Control(func(fd uintptr) {
		program := unix.SockFprog{Len: uint16(len(dropSYN)), Filter: &dropSYN[0]}
		if unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &program) != nil {
			return
		}
		for ctx.Err() == nil {
			time.Sleep(drainPoll)
			// Of a listener, Unacked is the length of the accept queue.
			if info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO); err != nil || info.Unacked == 0 {
				return
			}
		}
	})
}
