package feed_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/sqlite"
)

// oneFanEach is a graph in which every account has one follower.
type oneFanEach struct{ feed.Graph }

func (oneFanEach) FollowersOf(_ context.Context, query page.Query) ([]page.Entry, error) {
	return []page.Entry{{Position: "1", ID: query.Owner + "'s fan"}}, nil
}

// drops counts how often each timeline is dropped.
type drops map[id.ID]int

func (d drops) Drop(_ context.Context, readers []id.ID) error {
	for _, reader := range readers {
		d[reader]++
	}
	return nil
}

func TestErasureDropsARepostersTimelinesOnce(t *testing.T) {
	ctx, store, ids := t.Context(), sqlitetest.Store(t, sqlite.Open), id.NewSource(time.Now)
	event := func() events.Event { return events.New(ids, events.PostChanged{}) }
	var last feed.Reaction
	for range 3 {
		post := contract.Must(store.CreatePost(ctx, &feed.Post{ID: ids.New(id.Post), AuthorID: "gone", Visibility: feed.Public}, "", event()))(t)
		for i := range 70 { // The last repost falls in a later batch of reactions.
			require.NoError(t, store.React(ctx, feed.Reaction{Kind: feed.Like, PostID: post, UserID: id.ID(fmt.Sprint(i)), Position: ids.Key()}, event()))
		}
		last = feed.Reaction{Kind: feed.Repost, PostID: post, UserID: "keen", Position: ids.Key()}
		require.NoError(t, store.React(ctx, last, event()))
	}
	last.UserID = "fickle" // Timelines keep a repost that is undone.
	require.NoError(t, store.React(ctx, last, event()))
	contract.Must(store.Withdraw(ctx, last, event()))(t)
	dropped := drops{}
	eraser := feed.Eraser{
		Feed: feed.New(feed.Deps{Store: store, Graph: oneFanEach{}}), Timelines: dropped,
		Erasing: func(context.Context, []id.ID, []id.ID) error { return nil },
	}

	for more := true; more; {
		more = contract.Must(eraser.Erase(ctx, "gone"))(t)
	}

	assert.Equal(t, drops{"gone": 1, "keen": 1, "keen's fan": 1, "fickle": 1, "fickle's fan": 1}, dropped)
	assert.Empty(t, contract.Must(store.Activity(ctx, []id.ID{"keen"}, feed.Span{Limit: 9}))(t))
}
