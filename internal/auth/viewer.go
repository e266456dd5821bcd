// Package auth owns who a caller is: the viewer, and the signed access token that proves it.
package auth

import (
	"context"

	"tidings/internal/fault"
	"tidings/internal/id"
)

// Viewer is the caller on whose behalf something is read or written. The zero Viewer is anonymous.
type Viewer struct {
	UserID    id.ID
	SessionID id.ID
}

// SignedIn reports whether the viewer has an account.
func (v Viewer) SignedIn() bool { return v.UserID != "" }

// Require refuses an anonymous viewer.
func (v Viewer) Require() error {
	if !v.SignedIn() {
		return fault.New(fault.Unauthenticated, "sign in first, and send the access token as Authorization: Bearer")
	}
	return nil
}

type viewerKey struct{}

// With returns a context that carries the viewer from the transport to the resolvers.
func With(ctx context.Context, viewer Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, viewer)
}

// From returns the viewer that ctx carries, or the anonymous one.
func From(ctx context.Context) Viewer {
	viewer, _ := ctx.Value(viewerKey{}).(Viewer)
	return viewer
}
