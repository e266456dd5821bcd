// Package auth owns who a caller is: the viewer, and the signed access token that proves it.
package auth

import (
	"context"
	"slices"
	"strings"

	"tidings/internal/fault"
	"tidings/internal/id"
)

// Viewer is the caller on whose behalf something is read or written. The zero Viewer is anonymous.
type Viewer struct {
	UserID id.ID
	// SessionID is what the access token stands or falls with: a login session, or a partner's secret.
	SessionID id.ID
	// ClientID is the OAuth client that holds the token, if one does, and Scope is what it was granted.
	ClientID id.ID
	Scope    Scope
	// Role is looked up as the viewer is admitted, and is in no token.
	Role Role
}

// Role is what an account may do to others. It is stored.
type Role string

// The roles. Each may do all that those before it may.
const (
	Member    Role = ""
	Moderator Role = "moderator"
	Admin     Role = "admin"
)

// Scope is a set of OAuth scopes as the protocol writes it, with spaces between them.
type Scope string

// Has reports whether the set holds the scope.
func (s Scope) Has(scope string) bool { return slices.Contains(strings.Fields(string(s)), scope) }

// Anonymous reports whether the viewer has shown no token.
func (v Viewer) Anonymous() bool { return !v.SignedIn() && v.ClientID == "" }

// Partner reports whether the viewer is a client that acts for itself. It sees what an anonymous one does.
func (v Viewer) Partner() bool { return v.ClientID != "" && !v.SignedIn() }

// SignedIn reports whether the viewer has an account.
func (v Viewer) SignedIn() bool { return v.UserID != "" }

// Require refuses a viewer that has no account.
func (v Viewer) Require() error {
	if v.Partner() {
		return fault.New(fault.Forbidden, "this needs an account, and a partner's token has none")
	}
	if !v.SignedIn() {
		return fault.New(fault.Unauthenticated, "sign in first, and send the access token as Authorization: Bearer")
	}
	return nil
}

// RequireOwner also refuses an app that acts for the account, whatever its scopes.
func (v Viewer) RequireOwner() error {
	if v.SignedIn() && v.ClientID != "" {
		return fault.New(fault.Forbidden, "only an account's owner can do this, and not an app that they have authorised")
	}
	return v.Require()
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
