package ratelimit

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Client returns a caller's address, and whether a proxy told of it. X-Forwarded-For is followed back
// only as far as trusted proxies wrote it.
func Client(remote string, header http.Header, proxies []netip.Prefix) (address netip.Addr, forwarded bool) {
	peer, _ := netip.ParseAddrPort(remote)
	address = peer.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(header.Values("X-Forwarded-For"), ","), ",")) {
		before, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(address) }) {
			break
		}
		address, forwarded = before.Unmap(), true
	}
	return address, forwarded
}

// Range names the addresses that one subscriber has: one in IPv4, and a /64 in IPv6.
func Range(address netip.Addr) string {
	prefix, _ := address.Prefix(min(address.BitLen(), 64))
	return prefix.String()
}

// Subscriber names an anonymous caller by the Range of their address.
func Subscriber(remote string, header http.Header, proxies []netip.Prefix) string {
	address, _ := Client(remote, header, proxies)
	return Range(address)
}
