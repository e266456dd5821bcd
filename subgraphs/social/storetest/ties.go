package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

func ties(t *testing.T, g graph) {
	ctx := t.Context()
	read := func(limit int, now int64) social.Ties {
		return contract.Must(g.Ties(ctx, "a", limit, time.UnixMilli(now)))(t)
	}
	assert.Equal(t, social.Never, read(10, 0).Lapse)

	for _, follower := range []id.ID{"b", "c", "d"} {
		g.follow(t, follower, "a")
	}
	g.follow(t, "a", "followed")
	require.NoError(t, g.Block(ctx, g.edge("a", "blocked"), g.blockEvents()))
	require.NoError(t, g.Block(ctx, g.edge("blocker", "a"), g.blockEvents()))
	require.NoError(t, g.Request(ctx, g.edge("a", "asked"), g.event()))
	require.NoError(t, g.Request(ctx, g.edge("asker", "a"), g.event()))
	require.NoError(t, g.mute(t, "a", "b", social.Mute{End: 200}, at(0, 3)))
	require.NoError(t, g.AddTerm(ctx, "a", g.term(social.MutedWord, "word", 100), at(0, 3), g.event()))

	all := read(10, 0)
	assert.ElementsMatch(t, []id.ID{"b", "c", "d"}, all.Followers)
	all.Followers = nil
	assert.Equal(t, social.Ties{Blocking: []id.ID{"blocked"}, BlockedBy: []id.ID{"blocker"}, Requested: []id.ID{"asked"}, RequestedBy: []id.ID{"asker"}, Lapse: 100}, all)
	assert.Len(t, read(2, 0).Followers, 2)
	assert.Equal(t, social.End(200), read(10, 100).Lapse)
	assert.Equal(t, social.Never, read(10, 200).Lapse)
}
