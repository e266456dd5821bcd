package cached

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/subgraphs/media"
)

// expiry returns the inner store's times, which are not cached. A store without them expires nothing.
func (s store) expiry() media.ExpiryStore {
	if inner, expires := s.Store.(media.ExpiryStore); expires {
		return inner
	}
	return lasting{}
}

func (s store) Due(ctx context.Context, now time.Time, newest id.ID, limit int) ([]id.ID, error) {
	return s.expiry().Due(ctx, now, newest, limit)
}

func (s store) Postpone(ctx context.Context, ids []id.ID, until time.Time) error {
	return s.expiry().Postpone(ctx, ids, until)
}

func (s store) Reserve(ctx context.Context, owner id.ID, ids []id.ID, until time.Time) (int, error) {
	return s.expiry().Reserve(ctx, owner, ids, until)
}

func (s store) Condemn(ctx context.Context, ids []id.ID, now time.Time) ([]id.ID, error) {
	return s.expiry().Condemn(ctx, ids, now)
}

type lasting struct{}

func (lasting) Due(context.Context, time.Time, id.ID, int) ([]id.ID, error)  { return nil, nil }
func (lasting) Postpone(context.Context, []id.ID, time.Time) error           { return nil }
func (lasting) Condemn(context.Context, []id.ID, time.Time) ([]id.ID, error) { return nil, nil }
func (lasting) Reserve(_ context.Context, _ id.ID, ids []id.ID, _ time.Time) (int, error) {
	return len(ids), nil
}
