package social_test

import (
	"context"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/markup"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social"
	"tidings/subgraphs/social/sqlite"
)

// graph is a service on a real store, for what takes more accounts than a scenario can sign up.
type graph struct {
	*social.Service
	t        *testing.T
	db       *sqlitedb.DB
	ids      *id.Source
	now      time.Time
	profiles map[id.ID]relation.Relation
}

func newGraph(t *testing.T) *graph {
	g := &graph{t: t, db: sqlitetest.Open(t), ids: id.NewSource(time.Now), now: time.Now(), profiles: map[id.ID]relation.Relation{}}
	g.Service = social.New(social.Deps{
		Store: contract.Must(sqlite.Open(t.Context(), g.db))(t), IDs: g.ids, Now: func() time.Time { return g.now },
		Profiles: func(context.Context, []id.ID) (map[id.ID]relation.Relation, error) {
			return maps.Clone(g.profiles), nil
		},
	})
	return g
}

// fill runs an insert that selects from the numbers i from 1 to count.
func (g *graph) fill(count int, insert string) {
	contract.Must(g.db.Exec(g.t.Context(), "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "+insert+" FROM n", count))(g.t)
}

func (g *graph) deliver(payload events.Payload) {
	require.NoError(g.t, g.Consumers()[0].Handle(g.t.Context(), events.New(g.ids, payload).At(2)))
}

func (g *graph) followers(account id.ID) int {
	return contract.Must(g.FollowerCount(g.t.Context(), account))(g.t)
}

func as(user id.ID) auth.Viewer { return auth.Viewer{UserID: user} }

func refusal(_ *social.Account, err error) fault.Code {
	if err == nil {
		return ""
	}
	return fault.Public(err).Code
}

func TestGoingPublicAcceptsEveryRequest(t *testing.T) {
	g := newGraph(t)
	g.fill(250, "INSERT INTO requests SELECT 'asker' || i, 'star', i")
	for _, closed := range []relation.Relation{{Private: true}, {Absent: true}} {
		g.profiles["star"] = closed
		g.deliver(events.UserChanged{UserID: "star"})
		assert.Zero(t, g.followers("star"))
	}

	delete(g.profiles, "star")
	for range 2 {
		g.deliver(events.UserChanged{UserID: "star"})
		assert.Equal(t, 250, g.followers("star"))
	}

	t.Log("requests that were made on an old copy of the profile")
	g.fill(2, "INSERT INTO requests SELECT 'late' || i, 'star', i")
	assert.Equal(t, relation.Relation{Following: true}, contract.Must(g.Follow(t.Context(), as("late1"), "star"))(t).Relation)
	g.deliver(events.FollowRequestChanged{FollowerID: "late2", FolloweeID: "star", Active: true})
	assert.Equal(t, 252, g.followers("star"))
}

func TestARequestCountsTowardsTheFollowingLimit(t *testing.T) {
	ctx, g := t.Context(), newGraph(t)
	g.fill(9999, "INSERT INTO follows SELECT 'keen', 'other' || i, i")
	g.profiles["first"], g.profiles["second"] = relation.Relation{Private: true}, relation.Relation{Private: true}

	for range 2 {
		require.Empty(t, refusal(g.Follow(ctx, as("keen"), "first")))
	}
	assert.Equal(t, fault.LimitExceeded, refusal(g.Follow(ctx, as("keen"), "second")))
	assert.Equal(t, fault.LimitExceeded, refusal(g.Follow(ctx, as("keen"), "public")))

	require.Empty(t, refusal(g.RejectRequest(ctx, as("first"), "keen")))
	require.Empty(t, refusal(g.Follow(ctx, as("keen"), "second")))
	require.Empty(t, refusal(g.AcceptRequest(ctx, as("second"), "keen")))
	assert.Len(t, contract.Must(g.Interests(ctx, "keen"))(t).Followees, 10_000)
}

func TestWhatHasLapsedLeavesRoom(t *testing.T) {
	ctx, g, viewer := t.Context(), newGraph(t), as("weary")
	soon := g.now.Add(time.Hour)
	g.fill(9999, fmt.Sprintf("INSERT INTO mutes SELECT 'weary', 'other' || i, i, %d, 0", social.Never))
	for _, kind := range []social.TermKind{social.FollowedTag, social.MutedWord} {
		g.fill(199, fmt.Sprintf("INSERT INTO terms SELECT 'weary', '%s', 't' || i, 't' || i, %d, i", kind, social.Never))
	}
	require.Empty(t, refusal(g.Mute(ctx, viewer, "last", social.MuteOptions{Until: &soon})))
	require.NoError(t, g.MuteWord(ctx, viewer, "last", &soon))
	require.NoError(t, g.FollowTag(ctx, viewer, "last"))

	assert.Equal(t, fault.LimitExceeded, refusal(g.Mute(ctx, viewer, "more", social.MuteOptions{})))
	assert.Equal(t, fault.LimitExceeded, refusal(nil, g.MuteWord(ctx, viewer, "more", nil)))
	assert.Equal(t, fault.LimitExceeded, refusal(nil, g.FollowTag(ctx, viewer, "more")))

	g.now = soon
	assert.Empty(t, refusal(g.Mute(ctx, viewer, "more", social.MuteOptions{})))
	assert.NoError(t, g.MuteWord(ctx, viewer, "#MORE  Café", nil))
	interests := contract.Must(g.Interests(ctx, "weary"))(t)
	assert.Len(t, interests.Muted, 10_000)
	assert.Contains(t, interests.Words, "more café")
}

func TestAMutedWordHidesItselfAndIsLiftedInAnySpelling(t *testing.T) {
	ctx, g, viewer := t.Context(), newGraph(t), as("weary")
	hides := func(body string) bool {
		return markup.NewMatcher(contract.Must(g.Interests(ctx, viewer.UserID))(t).Words).Matches(body)
	}
	for word, again := range map[string]string{"İzmir": "izmir", "Brand™": "BRAND™", "don’t": "don't", "❤\ufe0f": "❤", "#cat": "cat"} {
		require.NoError(t, g.MuteWord(ctx, viewer, word, nil))
		assert.True(t, hides("so "+word+"!") && hides(again), word)
		require.NoError(t, g.RemoveTerm(ctx, viewer, social.MutedWord, again))
		assert.False(t, hides(word), word)
	}
	assert.Equal(t, fault.BadUserInput, refusal(nil, g.MuteWord(ctx, viewer, "\u200b", nil)))
}
