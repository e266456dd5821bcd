package ratelimit

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Subscriber names an anonymous caller by the addresses that one subscriber has: one in IPv4, and a
// /64 in IPv6. X-Forwarded-For is followed back only as far as trusted proxies wrote it.
func Subscriber(remote string, header http.Header, proxies []netip.Prefix) string {
	peer, _ := netip.ParseAddrPort(remote)
	address := peer.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(header.Values("X-Forwarded-For"), ","), ",")) {
		before, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(address) }) {
			break
		}
		address = before.Unmap()
	}
	prefix, _ := address.Prefix(min(address.BitLen(), 64))
	return prefix.String()
}
