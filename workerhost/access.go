package workerhost

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/access"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// Access binds the names in a manifest's access block to values. What it leaves out is not granted.
type Access struct {
	Hosts map[string]Origin
	// Secrets are the values themselves. No worker is sent one.
	Secrets map[string]string
	// Folders are paths.
	Folders map[string]string
	// Storage needs Config.Storage.
	Storage bool
}

// Origin is what a host's name is bound to.
type Origin struct {
	// URL is a scheme, a host and an optional port.
	URL string
	// Private lets the host's name resolve to a loopback or private address.
	// A URL that is written as such an address, or as localhost, does not need it.
	Private bool
}

// Network says how requests leave the host. The zero value is the real network.
type Network struct {
	// Answer takes the place of the network, for tests: nothing is resolved or dialled. Every other rule holds.
	Answer http.RoundTripper
	// Resolve gives the addresses of a name. The default is the system's resolver.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial connects to an address that has passed the guard, or to the proxy. The default is TCP.
	Dial func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
	// Proxy is asked once for each granted origin. The default is http.ProxyFromEnvironment.
	Proxy func(*http.Request) (*url.URL, error)
	// TLS can add a company's root certificates, or a client's. The default trusts the system's roots.
	TLS *tls.Config
}

// AccessUse is one request or one change of a file, done or refused. It holds no path, query or body.
type AccessUse struct {
	Plugin, Tool string
	// Origin and Method are set for a request, and Status once it is answered. Each redirect is a request.
	Origin, Method string
	Status         int
	// Folder is the folder's name, and Action is "write" or "remove".
	Folder, Action string
	// Failure is empty, or the code that the plugin's error has, such as READ_ONLY or ECONNREFUSED.
	Failure string
}

// CheckOrigin returns an origin in its one spelling, or says why it cannot be granted. It resolves no name.
func CheckOrigin(text string) (string, error) {
	origin, err := pluginsdk.ParseOrigin(text)
	if err != nil {
		return "", err
	}
	return origin, access.CheckOrigin(origin)
}

// IsPrivateOrigin reports whether an origin is written as a loopback or private address, or as localhost.
// Such a one is reached without Origin.Private, so never bind one that only a manifest suggests.
func IsPrivateOrigin(text string) bool {
	origin, _ := pluginsdk.ParseOrigin(text)
	return access.IsPrivateOrigin(origin)
}

// CheckFolder says why a path cannot be granted: it is no folder, or it is, holds or lies inside a protected one.
func CheckFolder(path string, protected ...string) error {
	if err := access.CheckFolder(path, protected); err != nil {
		return fmt.Errorf("the folder %s cannot be granted: %w", path, err)
	}
	return nil
}

// BlockListener keeps every plugin away from a TCP address that the application listens on. Call it before serving there.
func (h *Host) BlockListener(address net.Addr) {
	if listener, err := netip.ParseAddrPort(address.String()); err == nil {
		h.world.Block(listener)
	}
}

// SetAccess replaces what the plugin is granted, and returns the version that has it. The grant is in force
// before anything else is done, for calls under way too. Only a change of origins makes a new version, since
// the module may have kept them; if that version fails to load, the old one stays, under the new grant.
func (p *Plugin) SetAccess(ctx context.Context, granted Access) (next *Plugin, err error) {
	grant, err := p.replaceGrant(granted)
	if err != nil {
		return nil, err
	}
	err = p.change(func(old *Plugin) error {
		next = old
		if !maps.Equal(originsOf(grant), old.origins) {
			next, err = old.remake(ctx, func(next *Plugin) { next.origins = originsOf(grant) })
		}
		return err
	})
	return next, err
}

// ReplaceAccess is the first half of SetAccess, and does not block. The module keeps the origins that it was loaded with.
func (p *Plugin) ReplaceAccess(granted Access) error {
	_, err := p.replaceGrant(granted)
	return err
}

func (p *Plugin) replaceGrant(granted Access) (access.Grant, error) {
	current := p.record.current.Load()
	if current == nil {
		return access.Grant{}, p.errUninstalled()
	}
	grant, err := current.newGrant(granted)
	if err == nil {
		p.record.gate.Set(grant)
	}
	return grant, err
}

// RevokeAccess withdraws all access at once, until SetAccess or Install grants
// it again. Requests under way fail, and so do later ones. It does not block.
func (p *Plugin) RevokeAccess() { p.record.gate.Set(access.Grant{}) }

func newWorld(config Config) *access.World {
	world := &access.World{Network: access.Network(config.Network), Protected: slices.Clone(config.PrivateDirs)}
	if config.CacheDir != "" {
		world.Protected = append(world.Protected, config.CacheDir)
	}
	if config.OnAccess != nil {
		world.Used = func(use access.Use) { config.OnAccess(AccessUse(use)) }
	}
	return world
}

// prepareGrant gives a new version its origins, and returns what puts its grant in force.
func (p *Plugin) prepareGrant(granted Access) (apply func(), err error) {
	grant, err := p.newGrant(granted)
	p.origins = originsOf(grant)
	return p.record.gate.Prepare(grant), err
}

// newGrant checks values against what the manifest asks for. A folder is checked when it is used, since a disk may come and go.
func (p *Plugin) newGrant(granted Access) (access.Grant, error) {
	asked := p.manifest.Access
	grant := access.Grant{
		Asked: asked, Storage: granted.Storage, Secrets: maps.Clone(granted.Secrets),
		Hosts: map[string]access.Binding{}, Folders: map[string]string{},
	}
	var problems []error
	check := func(what string, isAsked bool, err error) {
		if !isAsked {
			err = errors.New("its manifest does not ask for that")
		}
		if err != nil {
			problems = append(problems, errorOf(ErrAccess, "%s cannot be granted %s: %v", p.manifest.ID, what, err))
		}
	}
	for name, given := range granted.Hosts {
		_, isAsked := asked.Hosts[name]
		origin, err := CheckOrigin(given.URL)
		check("the host "+name, isAsked, err)
		grant.Hosts[name] = access.Binding{Origin: origin, Private: given.Private}
	}
	for name, value := range granted.Secrets {
		_, isAsked := asked.Secrets[name]
		check("the secret "+name, isAsked, errorIf(value == "", "it is empty"))
	}
	for name, path := range granted.Folders {
		_, isAsked := asked.Folders[name]
		absolute, err := filepath.Abs(path)
		check("the folder "+name, isAsked, errors.Join(err, errorIf(path == "", "its path is empty")))
		grant.Folders[name] = absolute
	}
	if granted.Storage {
		check("storage", asked.Storage != nil, errorIf(p.host.config.Storage == nil, "the host's Config has no Storage"))
	}
	return grant, errors.Join(problems...)
}

func errorIf(failed bool, message string) error {
	if failed {
		return errors.New(message)
	}
	return nil
}

func originsOf(grant access.Grant) map[string]string {
	origins := map[string]string{}
	for name, binding := range grant.Hosts {
		origins[name] = binding.Origin
	}
	return origins
}

// accessNames are all that a worker learns of a grant.
func (p *Plugin) accessNames() (names wire.AccessNames) {
	asked := p.manifest.Access
	if asked.IsZero() {
		return names
	}
	names = wire.AccessNames{Hosts: map[string]string{}, Secrets: map[string]string{}, Folders: slices.Sorted(maps.Keys(asked.Folders))}
	for name := range asked.Hosts {
		names.Hosts[name] = p.origins[name]
	}
	for name := range asked.Secrets {
		names.Secrets[name] = access.Placeholder(name)
	}
	return names
}
