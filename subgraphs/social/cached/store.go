// Package cached owns the caching of the graph: each reader's own circle, and every account's counts.
package cached

import (
	"context"
	"time"

	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

const (
	circleKind id.Kind = "circle"
	countsKind id.Kind = "follows"

	// circleLifetime is long, so that a post does not send each of its author's idle followers to the store.
	circleLifetime = time.Hour
)

// Store returns the store with its relations, interests and counts cached.
func Store(inner social.Store, c *cache.Cache) social.Store { return store{inner, c} }

type store struct {
	social.Store
	cache *cache.Cache
}

// circle returns nil if the reader is to ask the store.
func (s store) circle(ctx context.Context, account id.ID, now time.Time) (*circle, error) {
	if !s.cache.Usable(ctx) {
		return nil, nil
	}
	circles := cache.Table[circle]{Cache: s.cache, Kind: circleKind, Format: 1, Lifetime: circleLifetime}
	circles.Load = func(ctx context.Context, _ []id.ID) (map[id.ID]*circle, error) {
		c, err := loadCircle(ctx, s.Store, account, now)
		return map[id.ID]*circle{account: c}, err
	}
	found, err := circles.Peek(ctx, []id.ID{account})
	if err != nil {
		return nil, err
	}
	if c := found[0]; c == nil || social.End(now.UnixMilli()) < c.Lapse {
		return c, nil
	}
	_ = s.cache.Purge(ctx, circleKind, account) // The cache makes up for a failure.
	return nil, nil
}

func (s store) Interests(ctx context.Context, account id.ID, now time.Time) (relation.Interests, error) {
	switch c, err := s.circle(ctx, account, now); {
	case err != nil:
		return relation.Interests{}, err
	case c == nil:
		return s.Store.Interests(ctx, account, now)
	default:
		return c.Interests, nil
	}
}

func (s store) Relations(ctx context.Context, viewer id.ID, others []id.ID, now time.Time) (map[id.ID]relation.Relation, error) {
	c, err := s.circle(ctx, viewer, now)
	if err != nil {
		return nil, err
	}
	if c == nil || c.Ties == nil {
		return s.Store.Relations(ctx, viewer, others, now)
	}
	relations := make(map[id.ID]relation.Relation, len(others))
	for _, other := range others {
		if t := c.Ties[other]; t != 0 {
			relations[other] = t.relation()
		}
	}
	return relations, nil
}

func (s store) Counts(ctx context.Context, ids []id.ID) (map[id.ID]social.Counts, error) {
	return cache.NonZero(ctx, cache.Facts[social.Counts]{Cache: s.cache, Kind: countsKind, Load: s.Store.Counts}, ids)
}
