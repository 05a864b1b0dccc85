//go:build !linux

package server

import (
	"context"
	"net"
)

// finishHandshakes has no portable form: a connection that arrives just as the listener closes is reset.
func finishHandshakes(context.Context, *net.TCPListener) {}
