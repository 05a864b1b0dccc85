// Package server is the sidecar's HTTP interface: the guards, the routes and a graceful stop.
package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/usage"
	"github.com/pluginhost/pluginhost/http/browserplugin"
	"github.com/pluginhost/pluginhost/http/internal/transcript"
	"github.com/pluginhost/pluginhost/http/token"
)

// DefaultAddress is where a server listens unless it is told otherwise.
const DefaultAddress = "127.0.0.1:7411"

const (
	maxHeaderBytes    = 32 << 10
	readHeaderTimeout = 10 * time.Second
	readTimeout       = time.Minute
	// Longer than the 60 s of common proxies, so that they close first and never reuse a closing connection.
	idleTimeout = 2 * time.Minute
)

// Config describes a server. Catalog, Token and BridgeTokens are required.
type Config struct {
	// Address is host:port, DefaultAddress by default. Port 0 picks a free one.
	Address string
	Token   Token
	// AllowHosts are accepted as Host beside the listener's own: NAME for any port, or NAME:PORT.
	AllowHosts []string
	// AllowOrigins may call from a browser, with CORS.
	AllowOrigins []string
	// Loaded, if set, is closed once the plugins are loaded. Until then the
	// server is healthy but not ready, and requests with a token wait.
	Loaded <-chan struct{}
	// DrainDelay is how long a stopping server goes on accepting while it
	// reports that it is not ready, for a load balancer to notice.
	DrainDelay time.Duration
	// DrainTimeout bounds the wait for requests under way at a stop. The default
	// is 5 s more than any call of Extensions may take by then, and without those 35 s.
	DrainTimeout time.Duration
	// Logger is slog.Default by default.
	Logger *slog.Logger

	Catalog *catalog.Catalog
	// BridgeTokens are accepted beside Token, on the action routes and /mcp.
	BridgeTokens *token.Store
	// BrowserPlugins answers under /api/plugins. Without it, those routes are absent.
	BrowserPlugins *browserplugin.Manager
	// Model answers in chats. Without one, the chat route says what to set.
	Model *model.Client
	// StatelessMCP keeps no MCP sessions, so that copies can share a load balancer.
	StatelessMCP bool
	// Extensions is what the management routes list and change. Without it they are
	// absent, unless Preview is set: the plugin routes then list that, and refuse changes.
	Extensions *extensions.Manager
	Preview    *extensions.Preview
	// Audit records sign-ins and bridge tokens, and Usage is where Catalog counts its calls. Either may be nil.
	Audit *audit.Log
	Usage *usage.Meter
	// Version is the sidecar's own.
	Version string
	// DataDir and StateDir go into the commands that the console suggests.
	DataDir, StateDir string
}

// Server answers on one listener.
type Server struct {
	config    Config
	listener  *net.TCPListener
	sites     *sites
	uploads   *uploads
	assistant *chat.Assistant
	// transcripts are the console's turns.
	transcripts transcript.Store
	// codes are those of console links, which signing in trades for sessions.
	codes, sessions passes
	draining        atomic.Bool
	// stopping ends when the server stops accepting. Streams with no end of their own watch it.
	stopping context.Context
	stop     context.CancelFunc
}

// Listen binds the address. Connections wait until Serve is called.
func Listen(config Config) (*Server, error) {
	config.Address = cmp.Or(config.Address, DefaultAddress)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.Usage = cmp.Or(config.Usage, new(usage.Meter))
	sites, err := newSites(config.AllowHosts, config.AllowOrigins)
	if err != nil {
		return nil, err
	}
	var tcp net.ListenConfig
	tcp.SetMultipathTCP(false) // finishHandshakes needs a plain socket
	listener, err := tcp.Listen(context.Background(), "tcp", config.Address)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	s := &Server{config: config, listener: listener.(*net.TCPListener), sites: sites, uploads: newUploads()}
	s.stopping, s.stop = context.WithCancel(context.Background())
	s.assistant = chat.New(s.stopping, config.Catalog, config.Model)
	if config.Extensions != nil {
		config.Extensions.BlockListener(s.Addr())
	}
	sites.addListener(config.Address, s.Port())
	return s, nil
}

// Addr is the address that was bound.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Port is the port that was bound.
func (s *Server) Port() int { return s.listener.Addr().(*net.TCPAddr).Port }

// URL is the server's address for a client on this machine, with no final slash.
func (s *Server) URL() string {
	address := s.listener.Addr().(*net.TCPAddr).AddrPort()
	if address.Addr().IsUnspecified() {
		address = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), address.Port())
	}
	return "http://" + address.String()
}

// IsPrivate reports that the server is meant for this machine alone: it is on loopback, with no name for a proxy.
func (s *Server) IsPrivate() bool {
	return s.listener.Addr().(*net.TCPAddr).IP.IsLoopback() && len(s.config.AllowHosts) == 0
}

// Serve answers requests until ctx ends, lets those under way finish, and
// returns nil. It blocks, and may be called once.
func (s *Server) Serve(ctx context.Context) error {
	defer s.stop()
	var open connections
	web := &http.Server{
		Handler:           s.lastOnConnection(s.routes()),
		ConnState:         open.track,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: readHeaderTimeout,
		ReadTimeout:       readTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelWarn),
	}
	defer web.Close()
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(&guardedListener{TCPListener: s.listener}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.drain(web, &open)
	return nil
}
