package storetest

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

func minute(n int) time.Time { return time.Date(2030, 1, 1, 0, n, 0, int(time.Millisecond), time.UTC) }

func (s site) ranking(t *testing.T, reader id.ID, upTo time.Time) *feed.Ranking {
	t.Helper()
	return contract.Must(s.Ranking(t.Context(), reader, upTo))(t)
}

func rankings(t *testing.T, s site) {
	ctx := t.Context()
	picks := []feed.Pick{
		{Rank: 0, PostID: "p0", AuthorID: "gone", Reason: feed.Popular},
		{Rank: 1, PostID: "p1", AuthorID: "goner", Reason: feed.LikedByFollowee, Subject: "kept"},
		{Rank: 2, PostID: "p2", AuthorID: "kept", Reason: feed.LikedByFollowee, Subject: "gone"},
		{Rank: 3, PostID: "p3", AuthorID: "kept", Reason: feed.Recent},
	}
	made := func(reader id.ID, n int) *feed.Ranking {
		return &feed.Ranking{ReaderID: reader, Made: minute(n), Starter: n == 2, Picks: picks}
	}
	for _, r := range []*feed.Ranking{made("a", 1), made("a", 4), made("a", 2), made("b", 1), made("gone", 3), {ReaderID: "a", Made: minute(4)}, {ReaderID: "c", Made: minute(4)}} {
		require.NoError(t, s.SaveRanking(ctx, r, 2))
	}
	assert.Equal(t, made("a", 4), s.ranking(t, "a", minute(4)), "the first to be saved stays")
	assert.Equal(t, made("a", 2), s.ranking(t, "a", minute(3)))
	assert.Nil(t, s.ranking(t, "a", minute(1)), "only two are kept")
	assert.Equal(t, made("b", 1), s.ranking(t, "b", minute(9)))
	assert.Empty(t, s.ranking(t, "c", minute(9)).Picks)

	for _, at := range []time.Time{minute(5), minute(6)} {
		read := s.ranking(t, "a", minute(2))
		var requests sync.WaitGroup
		for range 4 {
			requests.Go(func() { assert.NoError(t, s.AskRanking(ctx, read, at, s.event())) })
		}
		requests.Wait()
		assert.Len(t, eventstest.Drain(t, s), 1)
		assert.Equal(t, at, s.ranking(t, "a", minute(2)).Asked)
	}

	assert.Equal(t, []*feed.Ranking{{ReaderID: "b", Made: minute(1)}}, contract.Must(s.UnaskedRankings(ctx, minute(3), 9))(t))
	assert.Len(t, contract.Must(s.UnaskedRankings(ctx, minute(9), 3))(t), 3)

	for range 2 {
		require.NoError(t, s.EraseRankings(ctx, "gone"))
		require.NoError(t, s.TrimRankings(ctx, minute(2), minute(0)))
	}
	assert.Nil(t, s.ranking(t, "gone", minute(9)))
	assert.Nil(t, s.ranking(t, "b", minute(9)))
	for _, n := range []int{2, 4} {
		assert.Equal(t, []feed.Pick{picks[1], picks[3]}, s.ranking(t, "a", minute(n)).Picks)
	}
}

func servings(t *testing.T, s site) {
	ctx := t.Context()
	picks := []feed.Pick{{PostID: "p0", AuthorID: "kept"}, {PostID: "p1", AuthorID: "gone"}, {PostID: "p2", AuthorID: "kept"}}
	list := func(reader id.ID, after string, limit int) []feed.Serving {
		return contract.Must(s.ServedTo(ctx, page.Query{Owner: reader, After: after, Limit: limit}))(t)
	}
	require.NoError(t, s.RecordServed(ctx, "a", minute(1), picks[:1]))
	require.NoError(t, s.RecordServed(ctx, "a", minute(2), picks))
	many := make([]feed.Pick, 501) // More than a batch.
	for i := range many {
		many[i] = feed.Pick{PostID: id.ID(fmt.Sprint("q", i)), AuthorID: "kept"}
	}
	require.NoError(t, s.RecordServed(ctx, "gone", minute(2), many))
	assert.Equal(t, map[id.ID]time.Time{"p0": minute(1), "p1": minute(2)}, contract.Must(s.Served(ctx, "a", []id.ID{"p0", "p1", "q0"}))(t))
	assert.Empty(t, contract.Must(s.Served(ctx, "a", nil))(t))
	assert.Equal(t, []feed.Serving{{PostID: "p1", At: minute(2)}}, list("a", "p0", 1))

	require.NoError(t, s.EraseRankings(ctx, "gone"))
	assert.Empty(t, list("gone", "", 9))
	assert.Equal(t, []feed.Serving{{PostID: "p0", At: minute(1)}, {PostID: "p2", At: minute(2)}}, list("a", "", 9))
	require.NoError(t, s.TrimRankings(ctx, minute(0), minute(2)))
	assert.Equal(t, []feed.Serving{{PostID: "p2", At: minute(2)}}, list("a", "", 9))
}
