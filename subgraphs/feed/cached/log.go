package cached

import (
	"context"
	"errors"
	"time"

	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/subgraphs/feed"
)

const (
	headID id.ID = "head"
	tailID id.ID = "tail"

	tailLifetime = 10 * time.Minute
)

// Log returns the log that streams must read when anything that they show is cached. Whoever appends
// to it must first purge what the change has outdated, as Purges does.
//
// A stream reports each change only once, so it must not then read a copy from before that change. A process
// therefore takes no head for the log's until it has heard every purge that was sent before it.
func Log(inner feed.Log, c *cache.Cache) feed.Log {
	return log{
		Log: inner, cache: c,
		head: cache.Facts[live.Mark]{Cache: c, Kind: logKind, Load: func(ctx context.Context, _ []id.ID) (map[id.ID]live.Mark, error) {
			head, err := inner.Head(ctx)
			if err != nil {
				return nil, err
			}
			return map[id.ID]live.Mark{headID: head}, c.CatchUp(ctx)
		}},
		tail: cache.Facts[*tail]{Cache: c, Kind: logKind, Lifetime: tailLifetime, Load: func(context.Context, []id.ID) (map[id.ID]*tail, error) {
			return map[id.ID]*tail{tailID: newTail(inner)}, nil
		}},
	}
}

type log struct {
	feed.Log
	cache *cache.Cache
	head  cache.Facts[live.Mark]
	tail  cache.Facts[*tail]
}

func (l log) Append(ctx context.Context, at time.Time, changes []feed.Change) error {
	if len(changes) > 0 && changes[0].Kind == feed.Foretold { // No stream waits for it, and its writer must not need the cache.
		return l.Log.Append(ctx, at, changes)
	}
	return errors.Join(l.Log.Append(ctx, at, changes), l.cache.Forget(ctx, cache.Key{Kind: logKind, ID: headID}))
}

func (l log) Trim(ctx context.Context, before time.Time) error {
	return errors.Join(l.Log.Trim(ctx, before), l.cache.Forget(ctx, cache.Key{Kind: logKind, ID: tailID}))
}

func (l log) Head(ctx context.Context) (live.Mark, error) {
	heads, err := l.head.Get(ctx, []id.ID{headID})
	if err != nil {
		return live.Mark{}, err
	}
	return heads[0], nil
}

func (l log) Read(ctx context.Context, actors []id.ID, after, upTo int64, limit int) ([]feed.Change, error) {
	if l.cache.Usable(ctx) {
		tails, err := l.tail.Get(ctx, []id.ID{tailID})
		if err != nil {
			return nil, err
		}
		if changes, held, err := tails[0].read(ctx, actors, after, upTo); held || err != nil {
			return changes[:min(len(changes), limit)], err
		}
	}
	return l.Log.Read(ctx, actors, after, upTo, limit)
}
