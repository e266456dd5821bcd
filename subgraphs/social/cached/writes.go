package cached

import (
	"context"
	"errors"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

// Purges returns the handlers that purge what each event has changed, in case its writer has not.
func Purges(c *cache.Cache) []events.Handler {
	return []events.Handler{
		events.On(func(ctx context.Context, _ events.Event, e events.FollowChanged) error {
			return purge(ctx, c, e.FollowerID, e.FolloweeID)
		}),
		events.On(func(ctx context.Context, _ events.Event, e events.BlockChanged) error {
			return purge(ctx, c, e.BlockerID, e.BlockedID)
		}),
		events.On(func(ctx context.Context, _ events.Event, e events.InterestsChanged) error {
			return purge(ctx, c, e.UserID)
		}),
	}
}

func purge(ctx context.Context, c *cache.Cache, accounts ...id.ID) error {
	return errors.Join(c.Purge(ctx, circleKind, accounts...), c.Forget(ctx, cache.Keys(countsKind, accounts...)...))
}

// changing purges after a write that has failed too, since that may have committed. The cache makes up for a purge that fails.
func (s store) changing(ctx context.Context, write func() error, accounts ...id.ID) error {
	err := write()
	_ = purge(ctx, s.cache, accounts...)
	return err
}

func (s store) Follow(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Follow(ctx, edge, event) }, edge.From, edge.To)
}

func (s store) Unfollow(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Unfollow(ctx, edge, event) }, edge.From, edge.To)
}

func (s store) Request(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Request(ctx, edge, event) }, edge.From, edge.To)
}

func (s store) DropRequest(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.DropRequest(ctx, edge, event) }, edge.From, edge.To)
}

func (s store) Unblock(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Unblock(ctx, edge, event) }, edge.From, edge.To)
}

func (s store) Block(ctx context.Context, edge social.Edge, caused social.BlockEvents) error {
	return s.changing(ctx, func() error { return s.Store.Block(ctx, edge, caused) }, edge.From, edge.To)
}

func (s store) Accept(ctx context.Context, requests []social.Acceptance) error {
	var accounts []id.ID
	for _, request := range requests {
		accounts = append(accounts, request.Edge.From, request.Edge.To)
	}
	return s.changing(ctx, func() error { return s.Store.Accept(ctx, requests) }, id.Unique(accounts)...)
}

func (s store) Mute(ctx context.Context, edge social.Edge, mute social.Mute, room social.Room, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Mute(ctx, edge, mute, room, event) }, edge.From)
}

func (s store) Unmute(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Unmute(ctx, edge, event) }, edge.From)
}

func (s store) AddTerm(ctx context.Context, account id.ID, term social.Term, room social.Room, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.AddTerm(ctx, account, term, room, event) }, account)
}

func (s store) RemoveTerm(ctx context.Context, account id.ID, kind social.TermKind, key string, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.RemoveTerm(ctx, account, kind, key, event) }, account)
}

// Dismiss and Restore move the account's version.
func (s store) Dismiss(ctx context.Context, edge social.Edge, most int, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Dismiss(ctx, edge, most, event) }, edge.From)
}

func (s store) Restore(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.changing(ctx, func() error { return s.Store.Restore(ctx, edge, event) }, edge.From)
}

func (s store) Import(ctx context.Context, edges []social.Edge) (added int, _ error) {
	var accounts []id.ID
	for _, edge := range edges {
		accounts = append(accounts, edge.From, edge.To)
	}
	err := s.changing(ctx, func() (err error) {
		added, err = s.Store.Import(ctx, edges)
		return err
	}, id.Unique(accounts)...)
	return added, err
}

func (s store) Recount(ctx context.Context, after id.ID, limit int) ([]id.ID, int, error) {
	checked, mended, err := s.Store.Recount(ctx, after, limit)
	if mended > 0 {
		_ = s.cache.Forget(ctx, cache.Keys(countsKind, checked...)...)
	}
	return checked, mended, err
}

func (s store) Sever(ctx context.Context, account id.ID, others []id.ID) error {
	return s.changing(ctx, func() error { return s.Store.Sever(ctx, account, others) }, append([]id.ID{account}, others...)...)
}

func (s store) EraseAccount(ctx context.Context, account id.ID) error {
	return errors.Join(s.Store.EraseAccount(ctx, account), purge(ctx, s.cache, account))
}
