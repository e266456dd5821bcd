package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

// RunPersonal checks the contract of social.PersonalStore.
func RunPersonal(t *testing.T, store Store) {
	ctx, g := t.Context(), graph{store, id.NewSource(time.Now)}
	for _, ends := range [][2]id.ID{{"fan", "gone"}, {"fan", "friend"}, {"friend", "gone"}, {"gone", "friend"}, {"gone", "idol"}} {
		g.follow(t, ends[0], ends[1])
	}
	require.NoError(t, g.Block(ctx, g.edge("gone", "blocked"), g.blockEvents()))
	require.NoError(t, g.Block(ctx, g.edge("blocker", "gone"), g.blockEvents()))
	g.request(t, "gone", "asked")
	g.request(t, "asker", "gone")
	require.NoError(t, g.mute(t, "gone", "muted", social.Mute{End: social.Never}, at(0, 1)))
	require.NoError(t, g.mute(t, "muter", "gone", social.Mute{End: 1}, at(0, 1)))
	g.dismiss(t, "gone", "dismissed")
	g.dismiss(t, "dismisser", "gone")
	for _, account := range []id.ID{"gone", "fan"} {
		require.NoError(t, g.AddTerm(ctx, account, g.term(social.MutedWord, "word", social.Never), at(0, 1), g.event()))
	}
	eventstest.Drain(t, store)
	others := []id.ID{"fan", "friend", "idol", "blocked", "blocker", "asked", "asker", "muted", "muter", "dismissed", "dismisser"}
	_, before := g.followees(t, "fan")

	require.ElementsMatch(t, others, contract.Must(g.Neighbours(ctx, "gone", 100))(t))
	assert.Len(t, contract.Must(g.Neighbours(ctx, "gone", 1))(t), 1)
	require.NoError(t, g.EraseAccount(ctx, "gone"))
	assert.Equal(t, social.Counts{Followers: 2, Following: 2}, g.counts(t, "gone"), "an account with edges stays")
	for range 2 {
		require.NoError(t, g.Sever(ctx, "gone", others))
		require.NoError(t, g.EraseAccount(ctx, "gone"))
	}

	assert.Empty(t, contract.Must(g.Relations(ctx, "gone", others, time.Now()))(t))
	assert.Equal(t, social.Counts{Following: 1}, g.counts(t, "fan"))
	assert.Equal(t, social.Counts{Followers: 1}, g.counts(t, "friend"))
	assert.Zero(t, g.counts(t, "idol"))
	followees, after := g.followees(t, "fan")
	assert.Equal(t, []id.ID{"friend"}, followees)
	assert.Greater(t, after, before)
	_, own := g.followees(t, "gone")
	assert.Zero(t, own)
	assert.Empty(t, members(t, g.Muted, "muter"))
	assert.Empty(t, members(t, g.Dismissed, "dismisser"))
	assert.Empty(t, contract.Must(g.Terms(ctx, "gone", social.MutedWord, time.Now()))(t))
	assert.Len(t, contract.Must(g.Terms(ctx, "fan", social.MutedWord, time.Now()))(t), 1)
	assert.Empty(t, eventstest.Drain(t, store))
}
