package access

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"sync"
)

// reach is how far a grant must go for an address.
type reach int

const (
	public reach = iota
	private
	never
)

var ranges = sync.OnceValue(func() map[reach][]netip.Prefix {
	parse := func(texts ...string) (prefixes []netip.Prefix) {
		for _, text := range texts {
			prefixes = append(prefixes, netip.MustParsePrefix(text))
		}
		return prefixes
	}
	return map[reach][]netip.Prefix{
		// "This host", and the metadata services of AWS, Google, Alibaba, Azure and Oracle that are not link-local.
		never: parse("0.0.0.0/8", "fd00:ec2::/32", "fd20:ce::254/128", "100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32"),
		// What IANA keeps off the internet, besides what netip.Addr.IsPrivate knows.
		private: parse("100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "2001::/32", "fec0::/10"),
	}
})

func reachOf(address netip.Addr) reach {
	address = plain(address)
	within := func(r reach) bool {
		return slices.ContainsFunc(ranges()[r], func(prefix netip.Prefix) bool { return prefix.Contains(address) })
	}
	switch {
	case address.IsLoopback():
		return private
	case !address.IsGlobalUnicast() || within(never):
		return never
	case address.IsPrivate() || within(private):
		return private
	}
	return public
}

// plain gives the IPv4 address that a mapped, NAT64 or 6to4 address leads to.
func plain(address netip.Addr) netip.Addr {
	address = address.WithZone("").Unmap()
	switch b := address.As16(); {
	case [12]byte(b[:12]) == [12]byte{0, 0x64, 0xff, 0x9b}:
		return netip.AddrFrom4([4]byte(b[12:]))
	case b[0] == 0x20 && b[1] == 0x02:
		return netip.AddrFrom4([4]byte(b[2:6]))
	}
	return address
}

// CheckOrigin refuses an origin that is written as an address which is never reached.
func CheckOrigin(origin string) error {
	if target, err := url.Parse(origin); err == nil {
		if address, err := netip.ParseAddr(target.Hostname()); err == nil && reachOf(address) == never {
			return errNever(origin)
		}
	}
	return nil
}

// IsPrivateOrigin reports whether an origin is written as a loopback or private address, or as localhost.
func IsPrivateOrigin(origin string) bool {
	target, err := url.Parse(origin)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(target.Hostname())
	return target.Hostname() == "localhost" || err == nil && reachOf(address) == private
}

func errNever(origin string) error {
	return refuse(BlockedAddress, "%s leads to a link-local, metadata or other special address, which no plugin may reach", origin)
}

// guard lets a public address through, and a private one if the person has said so:
// with the flag, or by writing the origin's host as that address or as localhost.
func (w *World) guard(binding Binding, host string, to netip.AddrPort) error {
	_, notLiteral := netip.ParseAddr(host)
	meant := binding.Private || notLiteral == nil || host == "localhost" && to.Addr().IsLoopback()
	switch r := reachOf(to.Addr()); {
	case r == never:
		return errNever(binding.Origin)
	case w.listensAt(to):
		return refuse(BlockedAddress, "%s is the sidecar's own listener, which no plugin may reach", binding.Origin)
	case r == private && !meant:
		return refuse(BlockedAddress, "%s resolves to a loopback or private address: if that is meant, grant the host with --private", binding.Origin)
	}
	return nil
}

func (w *World) listensAt(to netip.AddrPort) bool {
	address := plain(to.Addr())
	for key := range w.listeners.Range {
		listener := key.(netip.AddrPort)
		own := plain(listener.Addr())
		if listener.Port() == to.Port() && (own == address || own.IsUnspecified() && isOfThisMachine(address)) {
			return true
		}
	}
	return false
}

func isOfThisMachine(address netip.Addr) bool {
	assigned, err := net.InterfaceAddrs()
	return err != nil || address.IsLoopback() || slices.ContainsFunc(assigned, func(one net.Addr) bool {
		prefix, _ := netip.ParsePrefix(one.String())
		return prefix.Addr().Unmap() == address
	})
}
