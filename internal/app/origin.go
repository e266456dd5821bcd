package app

import (
	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/config"
	"tidings/internal/ratelimit"
)

// origin tells where a caller is. A subgraph's own peer is a gateway, so it knows the address only if
// that is a trusted proxy.
func (a *App) origin(caller gateway.Caller) auth.Origin {
	origin := auth.Origin{Agent: caller.Header.Get("User-Agent")}
	if address, forwarded := ratelimit.Client(caller.RemoteAddr, caller.Header, a.config.TrustedProxies); forwarded || a.config.Has(config.Gateway) {
		origin.Address = address
	}
	return origin
}
