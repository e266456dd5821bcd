package auth

import (
	"context"
	"net/netip"
)

// Origin is where a call comes from. Either member is zero if it is not known.
type Origin struct {
	Address netip.Addr
	// Agent is what the client calls itself.
	Agent string
}

type originKey struct{}

// WithOrigin returns a context that carries the origin from the transport to the services.
func WithOrigin(ctx context.Context, origin Origin) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

// OriginFrom returns the origin that ctx carries.
func OriginFrom(ctx context.Context) Origin {
	origin, _ := ctx.Value(originKey{}).(Origin)
	return origin
}
