// Package users owns accounts: profiles, credentials and login sessions.
package users

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mail"
	"tidings/internal/quota"
	"tidings/internal/relation"
	"tidings/internal/text"
	"tidings/internal/vault"
)

// User is an account's profile.
type User struct {
	ID          id.ID
	Handle      string
	DisplayName string
	Bio         string
	AvatarID    id.ID
	Private     bool // It approves its followers.
	// StoredEmail is sealed, and Service.Email reads it. It and the next two are only its owner's to know.
	StoredEmail   string
	EmailVerified bool
	TwoFactor     bool
	Role          auth.Role
	Standing      Standing
	// Epoch rises to end every login session in one write.
	Epoch   int64
	Version int64
	// Shown is how much of this the viewer may be shown. It is not stored.
	Shown Extent
}

// Extent is a part of an account. Each includes those before it.
type Extent int

// The extents.
const (
	Profile Extent = iota
	WithEmail
	Whole
)

func extent(viewer auth.Viewer, user id.ID) Extent {
	switch {
	case viewer.UserID != user:
		return Profile
	case viewer.ClientID == "":
		return Whole
	case viewer.Scope.Has("email"):
		return WithEmail
	default:
		return Profile
	}
}

// CreatedAt returns when the account was made.
func (u *User) CreatedAt() time.Time { return u.ID.Time() }

// IsEntity marks a federation entity.
func (User) IsEntity() {}

// IsNode marks a Node.
func (User) IsNode() {}

// Node is anything that Query.node can return.
type Node interface{ IsNode() }

// Photos is what this subgraph asks of the media subgraph.
type Photos interface {
	// CheckUsable refuses, naming the field, any media that is not the owner's to show.
	CheckUsable(ctx context.Context, owner id.ID, field string, media []id.ID) error
}

// Settings are what a site's operator has chosen.
type Settings struct {
	// BaseURL is the site's, with no slash at its end.
	BaseURL string
	// BarredPassword, if there is one, signs in to no account.
	BarredPassword string
}

// Keys sign what this subgraph hands out or indexes.
type Keys struct {
	Refresh, Links, Index vault.Signer
}

// Deps is what a Service needs.
type Deps struct {
	Store     Store
	Sessions  SessionStore
	Relations relation.Reader
	Photos    Photos
	Tokens    *auth.Tokens
	Vault     *vault.Vault
	Keys      Keys
	Mail      mail.Sender  // Nil if the site sends none.
	Failures  quota.Ledger // Nil if failed logins are not throttled.
	Settings  Settings
	Bus       bus.Bus
	IDs       *id.Source
	Now       func() time.Time
}

// Service holds the rules of accounts.
type Service struct {
	deps      Deps
	passwords passwords
}

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps: deps, passwords: newPasswords()} }

// Mailer is the name of the consumer that sends mail.
const Mailer = "users.mail"

// Consumers returns the handlers of this subgraph's events.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{{Name: Mailer, Concurrency: 4, Handlers: []events.Handler{events.On(s.mailLink)}}}
}

// Users returns the accounts that the viewer may look up.
func (s *Service) Users(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*User, error) {
	users, err := s.deps.Store.Users(ctx, ids)
	if err != nil {
		return nil, err
	}
	relations, err := s.deps.Relations.Relations(ctx, viewer.UserID, ids)
	if err != nil {
		return nil, err
	}
	for userID, user := range users {
		if user.Standing != Active || !relations[userID].Reachable() {
			delete(users, userID)
		}
		user.Shown = extent(viewer, userID)
	}
	return users, nil
}

// Resolve returns the accounts that have the handles, by text.HandleKey, whoever is asking.
func (s *Service) Resolve(ctx context.Context, handles []string) (map[string]id.ID, error) {
	keys := make([]string, len(handles))
	for i, handle := range handles {
		keys[i] = text.HandleKey(handle)
	}
	return s.deps.Store.Resolve(ctx, keys)
}

// Read returns accounts in any standing. Nothing that it returns may reach a viewer unchecked.
func (s *Service) Read(ctx context.Context, ids []id.ID) (map[id.ID]*User, error) {
	return s.deps.Store.Users(ctx, ids)
}

// Exists reports whether there is such an account in good standing, whoever is asking.
func (s *Service) Exists(ctx context.Context, user id.ID) (bool, error) {
	users, err := s.deps.Store.Users(ctx, []id.ID{user})
	return users[user] != nil && users[user].Standing == Active, err
}

// Avatars returns the profile pictures of those of the accounts that are active.
func (s *Service) Avatars(ctx context.Context, accounts []id.ID) (map[id.ID]bool, error) {
	users, err := s.deps.Store.Users(ctx, accounts)
	avatars := map[id.ID]bool{}
	for _, user := range users {
		if user.Standing == Active && user.AvatarID != "" {
			avatars[user.AvatarID] = true
		}
	}
	return avatars, err
}

// Scan returns account IDs in ascending order, for rebuilding what derives from them.
func (s *Service) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	return s.deps.Store.Scan(ctx, after, limit)
}
