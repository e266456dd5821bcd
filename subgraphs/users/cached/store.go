// Package cached owns the caching of profiles, login sessions and partners. Passwords are never cached.
package cached

import (
	"context"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

// Store returns the store with its profiles cached. An import caches nothing, since most of its
// accounts will not be read soon.
func Store(inner users.Store, c *cache.Cache) users.Store {
	return store{inner, cache.Table[users.User]{Cache: c, Kind: id.User, Format: 3, Load: inner.Users}}
}

type store struct {
	users.Store
	profiles cache.Table[users.User]
}

func (s store) Create(ctx context.Context, account users.Registration) error {
	err := s.Store.Create(ctx, account)
	if err == nil {
		s.profiles.Created(ctx, account.ID)
	}
	return err
}

func (s store) UpdateProfile(ctx context.Context, user id.ID, change users.ProfileChange, event events.Event) error {
	defer s.profiles.Changed(ctx, user)
	return s.Store.UpdateProfile(ctx, user, change, event)
}

// Save outlasts a caller that hangs up, as DeleteSession does: it may be ending every session.
func (s store) Save(ctx context.Context, account users.Account, caused ...events.Event) (bool, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	defer s.profiles.Changed(ctx, account.ID)
	return s.Store.Save(ctx, account, caused...)
}

func (s store) Delete(ctx context.Context, user id.ID) error {
	if err := s.Store.Delete(ctx, user); err != nil {
		return err
	}
	return s.profiles.Cache.Purge(ctx, id.User, user)
}

func (s store) Users(ctx context.Context, ids []id.ID) (map[id.ID]*users.User, error) {
	return s.profiles.Get(ctx, ids)
}

// Purges returns the handlers that purge edited profiles, in case their writer has not.
func Purges(c *cache.Cache) []events.Handler {
	return []events.Handler{
		events.OnChange(func(ctx context.Context, _ events.Event, user events.UserChanged) error {
			return c.Purge(ctx, id.User, user.UserID)
		}),
	}
}
