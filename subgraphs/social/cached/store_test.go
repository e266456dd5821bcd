package cached_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/cache"
	"tidings/internal/cache/cachetest"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social"
	"tidings/subgraphs/social/cached"
	"tidings/subgraphs/social/sqlite"
)

func TestAfterAnyWriteTheCacheSaysWhatTheStoreDoes(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		ctx, inner, ids, random := t.Context(), sqlitetest.Store(t, sqlite.Open), id.NewSource(time.Now), rand.New(rand.NewPCG(1, 2))
		store, accounts := cached.Store(inner, open(t)), []id.ID{"a", "b", "c"}
		event := func() events.Event { return events.New(ids, events.FollowChanged{}) }
		for step := range 300 {
			now, pair := time.UnixMilli(int64(step)), random.Perm(len(accounts))
			e, end, room := social.Edge{From: accounts[pair[0]], To: accounts[pair[1]], Position: ids.Key()}, social.End(step+1+random.IntN(9)), social.Room{Most: 9, Now: now}
			writes := []func() error{
				func() error { return store.Follow(ctx, e, event()) },
				func() error { return store.Unfollow(ctx, e, event()) },
				func() error { return store.Request(ctx, e, event()) },
				func() error { return store.DropRequest(ctx, e, event()) },
				func() error { return store.Accept(ctx, []social.Acceptance{{Edge: e, Event: event()}}) },
				func() error {
					return store.Block(ctx, e, social.BlockEvents{Blocked: event(), FollowEnded: event(), FollowerEnded: event()})
				},
				func() error { return store.Unblock(ctx, e, event()) },
				func() error {
					return store.Mute(ctx, e, social.Mute{End: end, RepostsOnly: step%2 == 0}, room, event())
				},
				func() error { return store.Unmute(ctx, e, event()) },
				func() error {
					return store.AddTerm(ctx, e.From, social.Term{Kind: social.MutedWord, Key: "word", End: end, Position: e.Position}, room, event())
				},
				func() error { return store.RemoveTerm(ctx, e.From, social.MutedWord, "word", event()) },
				func() error { return store.Dismiss(ctx, e, 9, event()) },
				func() error { return store.Restore(ctx, e, event()) },
				func() error { _, err := store.Import(ctx, []social.Edge{e}); return err },
				func() error { return store.Sever(ctx, e.From, []id.ID{e.To}) },
				func() error { return store.EraseAccount(ctx, e.From) },
			}
			write := random.IntN(len(writes))
			if err := writes[write](); err != nil {
				require.ErrorIs(t, err, social.ErrBlocked)
			}
			for _, viewer := range accounts {
				view := func(s social.Store) string {
					return fmt.Sprint(contract.Must(s.Relations(ctx, viewer, accounts, now))(t), contract.Must(s.Interests(ctx, viewer, now))(t),
						contract.Must(s.Counts(ctx, accounts))(t)[viewer])
				}
				require.Equal(t, view(inner), view(store), "step %d, write %d", step, write)
			}
		}
	})
}

func TestAnAccountWithManyFollowersStillKnowsEach(t *testing.T) {
	store, ids := cached.Store(sqlitetest.Store(t, sqlite.Open), cachetest.Local(t)), id.NewSource(time.Now)
	var edges []social.Edge
	var fans []id.ID
	for n := range 2100 {
		fans = append(fans, id.ID(fmt.Sprint("fan", n)))
		edges = append(edges, social.Edge{From: fans[n], To: "star", Position: ids.Key()})
	}
	contract.Must(store.Import(t.Context(), edges))(t)

	assert.Len(t, contract.Must(store.Relations(t.Context(), "star", fans, time.Now()))(t), len(fans))
}

func TestABlockWhoseWriterDiedIsPurgedByItsEvent(t *testing.T) {
	ctx, inner, c, ids := t.Context(), sqlitetest.Store(t, sqlite.Open), cachetest.Local(t), id.NewSource(time.Now)
	standing := func() relation.Relation {
		return contract.Must(cached.Store(inner, c).Relations(ctx, "b", []id.ID{"a"}, time.Now()))(t)["a"]
	}
	standing()
	event := events.New(ids, events.BlockChanged{BlockerID: "a", BlockedID: "b", Active: true})
	require.NoError(t, inner.Block(ctx, social.Edge{From: "a", To: "b", Position: ids.Key()}, social.BlockEvents{Blocked: event}))
	require.Zero(t, standing(), "it is cached")

	require.NoError(t, events.Consumer{Handlers: cached.Purges(c)}.Handle(ctx, event))

	assert.True(t, standing().BlockedBy)
}
