package storetest

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

func (g graph) dismiss(t *testing.T, from, to id.ID) {
	require.NoError(t, g.Dismiss(t.Context(), g.edge(from, to), 2, g.event()))
}

func dismissals(t *testing.T, g graph) {
	ctx := t.Context()
	for _, other := range []id.ID{"b", "c", "b"} {
		g.dismiss(t, "a", other)
	}
	require.ErrorIs(t, g.Dismiss(ctx, g.edge("a", "d"), 2, g.event()), social.ErrNoRoom)
	assert.Equal(t, []id.ID{"c", "b"}, members(t, g.Dismissed, "a"))
	assert.Equal(t, map[id.ID]bool{"b": true}, contract.Must(g.Dismissals(ctx, "a", []id.ID{"b", "d"}))(t))
	assert.Empty(t, contract.Must(g.Dismissals(ctx, "b", []id.ID{"a"}))(t))
	assert.Zero(t, g.relation(t, "b", "a"))

	for _, other := range []id.ID{"b", "b", "nobody"} {
		require.NoError(t, g.Restore(ctx, g.edge("a", other), g.event()))
	}
	assert.Equal(t, []id.ID{"c"}, members(t, g.Dismissed, "a"))
	caused := eventstest.Drain(t, g)
	require.Len(t, caused, 3)
	assert.Less(t, caused[0].Version, caused[1].Version)
	assert.Less(t, caused[1].Version, caused[2].Version)
	versions := contract.Must(g.Versions(ctx, []id.ID{"a", "b", "nobody"}))(t)
	assert.Equal(t, []int64{caused[2].Version, 0, 0}, []int64{versions["a"], versions["b"], versions["nobody"]})
}

func rankerReads(t *testing.T, g graph) {
	ctx := t.Context()
	for _, followee := range []id.ID{"c", "d", "b"} {
		g.follow(t, "a", followee)
	}
	g.follow(t, "b", "c")
	followees := contract.Must(g.Followees(ctx, []id.ID{"a", "b", "c", "nobody"}, 2))(t)
	assert.Equal(t, []id.ID{"b", "d"}, followees["a"])
	assert.Equal(t, []id.ID{"c"}, followees["b"])
	assert.Empty(t, append(followees["c"], followees["nobody"]...))
	assert.Equal(t, map[social.Edge]bool{{From: "b", To: "c"}: true},
		contract.Must(g.Follows(ctx, []social.Edge{{From: "b", To: "c"}, {From: "c", To: "b"}, {From: "a", To: "nobody"}}))(t))
	assert.Empty(t, contract.Must(g.Follows(ctx, nil))(t))

	g.request(t, "a", "asked")
	g.request(t, "asker", "a")
	g.dismiss(t, "a", "dismissed")
	g.dismiss(t, "dismisser", "a")
	require.NoError(t, g.Block(ctx, g.edge("a", "blocked"), g.blockEvents()))
	require.NoError(t, g.Block(ctx, g.edge("blocker", "a"), g.blockEvents()))
	for other, mute := range map[id.ID]social.Mute{"muted": {End: 101}, "lapsed": {End: 100}, "reposter": {End: social.Never, RepostsOnly: true}} {
		require.NoError(t, g.mute(t, "a", other, mute, at(0, 3)))
	}
	for _, term := range []social.Term{g.term(social.FollowedTag, "go", social.Never), g.term(social.MutedWord, "word", social.Never), g.term(social.FollowedTag, "tea", social.Never)} {
		require.NoError(t, g.AddTerm(ctx, "a", term, at(0, 2), g.event()))
	}
	wishes := contract.Must(g.Wishes(ctx, []id.ID{"a", "b"}, 10, time.UnixMilli(100)))(t)
	assert.ElementsMatch(t, []id.ID{"asked", "dismissed", "blocked", "blocker", "muted"}, wishes["a"].Unwanted)
	assert.Equal(t, []string{"tea", "go"}, wishes["a"].Tags)
	assert.Empty(t, wishes["b"].Unwanted)
}

func rankings(t *testing.T, g graph) {
	ctx := t.Context()
	read := func(account id.ID) social.Ranking { return contract.Must(g.Ranking(ctx, account))(t) }
	save := func(all ...social.Ranking) { require.NoError(t, g.SaveRankings(ctx, all)) }
	assert.Zero(t, read("a"))
	save()
	save(social.Ranking{Account: "a", Version: 2, Body: "first"}, social.Ranking{Account: "b", Body: "first"}, social.Ranking{Account: "c", Body: "first"})
	save(social.Ranking{Account: "a", Version: 1, Body: "stale"}, social.Ranking{Account: "b", Body: "gone,x\ny,gone"})
	save(social.Ranking{Account: "gone", Body: "b"}, social.Ranking{Account: "z", Version: 3, Body: "gone,b"})
	assert.Equal(t, social.Ranking{Account: "a", Version: 2, Body: "first"}, read("a"))

	assert.Equal(t, id.ID("b"), contract.Must(g.Unrank(ctx, "gone", "", 2))(t))
	assert.Equal(t, "gone,b", read("z").Body)
	assert.Equal(t, id.ID("z"), contract.Must(g.Unrank(ctx, "gone", "b", 3))(t))
	assert.Empty(t, contract.Must(g.Unrank(ctx, "gone", "z", 3))(t))
	assert.Zero(t, read("gone"))
	assert.Equal(t, ",x\ny,", read("b").Body)
	assert.Equal(t, "first", read("c").Body)
	assert.Equal(t, social.Ranking{Account: "z", Version: 3, Body: ",b"}, read("z"))
}

func rounds(t *testing.T, g graph) {
	ctx := t.Context()
	latest := func() social.Round { return contract.Must(g.Round(ctx))(t) }
	assert.Zero(t, latest())

	var racing sync.WaitGroup
	chunks := map[string][]events.Event{}
	for _, key := range []string{"one", "other", "third"} {
		own := []events.Event{g.event(), g.event(), g.event()}
		chunks[key] = own
		racing.Go(func() { assert.NoError(t, g.StartRound(ctx, "", key, own)) })
	}
	racing.Wait()
	won := latest().Key
	assert.Equal(t, eventIDs(chunks[won]), eventIDs(eventstest.Drain(t, g)))

	for _, chunk := range []int{2, 0, 2, 0, 7} {
		racing.Go(func() { assert.NoError(t, g.FinishChunk(ctx, won, chunk)) })
	}
	racing.Wait()
	assert.Equal(t, social.Round{Key: won, Chunks: 3, Remaining: 1}, latest())

	require.NoError(t, g.StartRound(ctx, won, "next", []events.Event{g.event()}))
	require.NoError(t, g.FinishChunk(ctx, won, 0))
	require.NoError(t, g.FinishChunk(ctx, "next", 1))
	assert.Equal(t, social.Round{Key: "next", Chunks: 1, Remaining: 1}, latest())
	require.NoError(t, g.StartRound(ctx, "next", "empty", nil))
	assert.Equal(t, social.Round{Key: "empty"}, latest())
}
