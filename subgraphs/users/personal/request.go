package personal

import (
	"context"
	"crypto/sha256"
	"fmt"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

const sweepBatch = 1000

// Consumers returns the handlers that start erasures. An upload can outlast its account's erasure,
// and its event names no account for Notice to find.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{{Name: "users.erase", Concurrency: 2, Handlers: []events.Handler{
		events.On(func(ctx context.Context, _ events.Event, closed events.AccountClosed) error {
			return s.request(ctx, []id.ID{closed.UserID})
		}),
		events.On(func(ctx context.Context, _ events.Event, uploaded events.MediaUploaded) error {
			owners, err := s.deps.Uploads.Owners(ctx, []id.ID{uploaded.MediaID})
			if err != nil {
				return err
			}
			return s.request(ctx, owners)
		}),
		// Nothing else handles these, and only what is handled comes to Notice.
		events.On(func(context.Context, events.Event, events.BookmarkChanged) error { return nil }),
		events.On(func(context.Context, events.Event, events.PinChanged) error { return nil }),
	}}}
}

// Notice follows every handler. If the event names a closed account, then its write or its handler may
// have put something back, however long ago the account was erased, and so it is erased again. A
// cached profile will do, since Rechecking covers what is done before the purge arrives.
func (s *Service) Notice(ctx context.Context, event events.Event) error {
	return s.request(cache.Allow(ctx), event.Accounts())
}

// Sweep starts the erasures whose events have been lost.
func (s *Service) Sweep(ctx context.Context) error {
	closing, err := s.deps.Users.Closing(ctx, sweepBatch)
	if err != nil {
		return err
	}
	return s.request(ctx, closing)
}

// request has those of the accounts erased that are closed.
func (s *Service) request(ctx context.Context, accounts []id.ID) error {
	closed, err := s.closed(ctx, accounts)
	for _, account := range closed {
		if err := s.deps.Store.Request(ctx, account, s.deps.Now()); err != nil {
			return err
		}
	}
	return err
}

// Tombstone returns what is kept of an erased account. It tells nothing to anyone who does not have the ID.
func Tombstone(account id.ID) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(account))) }

// closed returns those of the accounts that are being erased, or have been.
func (s *Service) closed(ctx context.Context, accounts []id.ID) (closed []id.ID, _ error) {
	if len(accounts) == 0 {
		return nil, nil
	}
	found, err := s.deps.Users.Read(ctx, accounts)
	if err != nil {
		return nil, err
	}
	for _, account := range accounts {
		gone := found[account] != nil && found[account].Standing == users.Closing
		// Absence alone proves nothing: this process may have been given the wrong store of accounts.
		if found[account] == nil {
			if gone, err = s.deps.Store.Buried(ctx, Tombstone(account)); err != nil {
				return nil, err
			}
		}
		if gone {
			closed = append(closed, account)
		}
	}
	return closed, nil
}
