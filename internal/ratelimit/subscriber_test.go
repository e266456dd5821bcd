package ratelimit_test

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/ratelimit"
)

func TestOnlyATrustedProxySpeaksForACaller(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}
	for _, c := range []struct{ remote, forwarded, want string }{
		{"198.51.100.1:80", "203.0.113.9", "198.51.100.1/32"},
		{"192.0.2.1:80", "", "192.0.2.1/32"},
		{"192.0.2.1:80", "203.0.113.9, 198.51.100.1, 192.0.2.2", "198.51.100.1/32"},
		{"[::ffff:192.0.2.1]:80", "2001:db8::1:2", "2001:db8::/64"},
	} {
		assert.Equal(t, c.want, ratelimit.Subscriber(c.remote, http.Header{"X-Forwarded-For": {c.forwarded}}, proxies), c)
	}
}
