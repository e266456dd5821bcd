package storetest

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

// at is room for that many, at a time that is given as an End.
func at(now social.End, most int) social.Room { return social.Room{Most: most, Now: *now.Time()} }

func (g graph) mute(t *testing.T, from, to id.ID, mute social.Mute, room social.Room) error {
	return g.Mute(t.Context(), g.edge(from, to), mute, room, g.event())
}

func (g graph) term(kind social.TermKind, key string, end social.End) social.Term {
	return social.Term{Kind: kind, Key: key, Text: "Typed " + key, End: end, Position: g.ids.Key()}
}

func mutes(t *testing.T, g graph) {
	ctx, others := t.Context(), []id.ID{"b", "c", "d", "e"}
	forGood, timed, reposts := social.Mute{End: social.Never}, social.Mute{End: 100}, social.Mute{End: social.Never, RepostsOnly: true}
	require.NoError(t, g.mute(t, "a", "b", forGood, at(0, 3)))
	require.NoError(t, g.mute(t, "a", "c", timed, at(0, 3)))
	require.NoError(t, g.mute(t, "a", "d", forGood, at(0, 3)))
	require.NoError(t, g.mute(t, "a", "d", forGood, at(0, 3)))
	require.NoError(t, g.mute(t, "a", "b", reposts, at(0, 3)), "a replacement needs no room")
	require.ErrorIs(t, g.mute(t, "a", "e", forGood, at(99, 3)), social.ErrNoRoom)
	assert.Len(t, eventstest.Drain(t, g), 4)

	before, after := time.UnixMilli(99), time.UnixMilli(100)
	assert.Equal(t, []id.ID{"d", "c", "b"}, members(t, g.Muted, "a"))
	assert.Equal(t, map[id.ID]social.Mute{"b": reposts, "c": timed, "d": forGood}, contract.Must(g.Mutes(ctx, "a", others, before))(t))
	assert.Equal(t, map[id.ID]social.Mute{"b": reposts, "d": forGood}, contract.Must(g.Mutes(ctx, "a", others, after))(t))
	assert.True(t, contract.Must(g.Relations(ctx, "a", others, before))(t)["c"].Muting)
	assert.Equal(t, map[id.ID]relation.Relation{"b": {MutingReposts: true}, "d": {Muting: true}}, contract.Must(g.Relations(ctx, "a", others, after))(t))
	assert.Zero(t, g.relation(t, "d", "a"))
	assert.ElementsMatch(t, []id.ID{"c", "d"}, contract.Must(g.Interests(ctx, "a", before))(t).Muted)
	interests := contract.Must(g.Interests(ctx, "a", after))(t)
	assert.Equal(t, []id.ID{"d"}, interests.Muted)
	assert.Equal(t, []id.ID{"b"}, interests.RepostsMuted)

	require.NoError(t, g.mute(t, "a", "e", forGood, at(100, 3)))
	for range 2 {
		require.NoError(t, g.Unmute(ctx, g.edge("a", "b"), g.event()))
	}
	assert.Equal(t, []id.ID{"e", "d"}, members(t, g.Muted, "a"))
	assert.Len(t, eventstest.Drain(t, g), 2)
}

func terms(t *testing.T, g graph) {
	ctx, before, after := t.Context(), time.UnixMilli(99), time.UnixMilli(100)
	add := func(term social.Term, room social.Room) error { return g.AddTerm(ctx, "a", term, room, g.event()) }
	tag, word, timed := g.term(social.FollowedTag, "go", social.Never), g.term(social.MutedWord, "go", 50), g.term(social.MutedWord, `東京 "$x'`, 100)
	for _, term := range []social.Term{tag, word, timed, timed, g.term(social.MutedWord, "go", social.Never)} {
		require.NoError(t, add(term, at(0, 2)))
	}
	word.End = social.Never
	late := g.term(social.MutedWord, "late", social.Never)
	require.ErrorIs(t, add(late, at(99, 2)), social.ErrNoRoom)
	assert.Len(t, eventstest.Drain(t, g), 4)

	assert.Equal(t, []social.Term{timed, word}, contract.Must(g.Terms(ctx, "a", social.MutedWord, before))(t))
	assert.Equal(t, []social.Term{word}, contract.Must(g.Terms(ctx, "a", social.MutedWord, after))(t))
	assert.Empty(t, contract.Must(g.Terms(ctx, "b", social.MutedWord, before))(t))
	assert.ElementsMatch(t, []string{"go", timed.Key}, contract.Must(g.Interests(ctx, "a", before))(t).Words)
	assert.Equal(t, []string{"go"}, contract.Must(g.Interests(ctx, "a", after))(t).Words)

	require.NoError(t, add(late, at(100, 2)))
	for range 2 {
		require.NoError(t, g.RemoveTerm(ctx, "a", social.MutedWord, "go", g.event()))
	}
	interests := contract.Must(g.Interests(ctx, "a", before))(t)
	assert.Equal(t, []string{"late"}, interests.Words, "what had lapsed is gone")
	assert.Equal(t, []string{"go"}, interests.Tags)
	assert.Len(t, eventstest.Drain(t, g), 2)
}

func racingForRoom(t *testing.T, g graph) {
	var racers sync.WaitGroup
	for _, other := range []id.ID{"b", "c", "d", "e", "f", "g"} {
		racers.Go(func() {
			if err := g.mute(t, "a", other, social.Mute{End: social.Never}, at(0, 2)); err != nil {
				assert.ErrorIs(t, err, social.ErrNoRoom)
			}
		})
	}
	racers.Wait()
	assert.Len(t, members(t, g.Muted, "a"), 2)
}
