// Package users owns accounts: profiles, passwords and login sessions.
package users

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/internal/text"
)

// User is an account's profile.
type User struct {
	ID          id.ID
	Handle      string
	DisplayName string
	Bio         string
	Email       *string
	AvatarID    id.ID
	Version     int64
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

// Deps is what a Service needs.
type Deps struct {
	Store     Store
	Sessions  SessionStore
	Relations relation.Reader
	Photos    Photos
	Tokens    *auth.Tokens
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
		if !relations[userID].Reachable() {
			delete(users, userID)
		} else if userID != viewer.UserID {
			user.Email = nil
		}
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

// Exists reports whether there is such an account, whoever is asking.
func (s *Service) Exists(ctx context.Context, user id.ID) (bool, error) {
	users, err := s.deps.Store.Users(ctx, []id.ID{user})
	return len(users) > 0, err
}

// Avatars returns those of the media that are someone's profile picture.
func (s *Service) Avatars(ctx context.Context, media []id.ID) (map[id.ID]bool, error) {
	avatars, err := s.deps.Store.Avatars(ctx, media)
	return id.Set(avatars), err
}

// Scan returns account IDs in ascending order, for rebuilding what derives from them.
func (s *Service) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	return s.deps.Store.Scan(ctx, after, limit)
}
