// Package storetest owns the contract that every back end of the social subgraph passes.
package storetest

import (
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

// Store is a social.Store with its outbox.
type Store interface {
	social.Store
	events.Outbox
}

// Run checks the contract of social.Store.
func Run(t *testing.T, open func(*testing.T) Store) {
	contract.Run(t, func(t *testing.T) graph { return graph{open(t), id.NewSource(time.Now)} }, contract.Checks[graph]{
		"repeating a write changes nothing":               repeated,
		"a block ends both follows and bars new ones":     blocking,
		"lists page from the latest":                      lists,
		"an import skips what exists or is blocked":       imported,
		"racing writes leave counts equal to the rows":    racing,
		"a request is accepted or dropped once":           requestsAnswered,
		"a follow or a block ends a request":              requestsOvertaken,
		"ties list each kind of edge, and the next lapse": ties,
		"friends follow each other":                       friends,
		"mutes replace one another and lapse":             mutes,
		"terms replace one another and lapse":             terms,
		"racing mutes stay within their room":             racingForRoom,
		"a dismissal is made and undone once":             dismissals,
		"the ranker's reads take batches":                 rankerReads,
		"a ranking gives way to a later one, or erasure":  rankings,
		"one round runs, and each chunk ends once":        rounds,
	})
}

// graph is a store with shorthand for its writes.
type graph struct {
	Store
	ids *id.Source
}

func (g graph) edge(from, to id.ID) social.Edge {
	return social.Edge{From: from, To: to, Position: g.ids.Key()}
}

func (g graph) event() events.Event { return events.New(g.ids, events.FollowChanged{}) }

func (g graph) blockEvents() social.BlockEvents {
	return social.BlockEvents{Blocked: g.event(), FollowEnded: g.event(), FollowerEnded: g.event()}
}

func (g graph) follow(t *testing.T, from, to id.ID) page.Entry {
	edge := g.edge(from, to)
	require.NoError(t, g.Follow(t.Context(), edge, g.event()))
	return page.Entry{Position: edge.Position, ID: from}
}

func (g graph) counts(t *testing.T, account id.ID) social.Counts {
	return contract.Must(g.Counts(t.Context(), []id.ID{account}))(t)[account]
}

func (g graph) relation(t *testing.T, viewer, other id.ID) relation.Relation {
	return contract.Must(g.Relations(t.Context(), viewer, []id.ID{other}, time.Now()))(t)[other]
}

func (g graph) followees(t *testing.T, account id.ID) ([]id.ID, int64) {
	interests := contract.Must(g.Interests(t.Context(), account, time.Now()))(t)
	return interests.Followees, interests.Version
}

func repeated(t *testing.T, g graph) {
	ctx, followed, unfollowed := t.Context(), g.event(), g.event()
	followees, version := g.followees(t, "a")
	assert.Empty(t, followees)
	assert.Zero(t, version)

	require.NoError(t, g.Follow(ctx, g.edge("a", "b"), followed))
	g.follow(t, "a", "b")
	followees, first := g.followees(t, "a")
	assert.Equal(t, []id.ID{"b"}, followees)
	assert.Equal(t, social.Counts{Followers: 1}, g.counts(t, "b"))
	assert.Equal(t, map[id.ID]relation.Relation{"b": {Following: true}}, contract.Must(g.Relations(ctx, "a", []id.ID{"a", "b", "c"}, time.Now()))(t))
	assert.Equal(t, map[id.ID]relation.Relation{"a": {FollowedBy: true}}, contract.Must(g.Relations(ctx, "b", []id.ID{"a"}, time.Now()))(t))

	require.NoError(t, g.Unfollow(ctx, g.edge("a", "b"), unfollowed))
	require.NoError(t, g.Unfollow(ctx, g.edge("a", "b"), g.event()))
	require.NoError(t, g.Unblock(ctx, g.edge("a", "b"), g.event()))
	followees, second := g.followees(t, "a")
	assert.Empty(t, followees)
	assert.Zero(t, g.counts(t, "b"))
	assert.Positive(t, first)
	assert.Greater(t, second, first)
	assert.Equal(t, []events.Event{followed.At(first), unfollowed.At(second)}, eventstest.Drain(t, g))
}

func blocking(t *testing.T, g graph) {
	ctx := t.Context()
	g.follow(t, "a", "b")
	g.follow(t, "b", "a")
	before, caused, block := eventstest.Drain(t, g), g.blockEvents(), g.edge("a", "b")

	require.NoError(t, g.Block(ctx, block, caused))
	require.NoError(t, g.Block(ctx, g.edge("a", "b"), g.blockEvents()))

	after := eventstest.Drain(t, g)
	require.Equal(t, []id.ID{caused.Blocked.ID, caused.FollowEnded.ID, caused.FollowerEnded.ID}, eventIDs(after))
	assert.Greater(t, after[1].Version, before[0].Version)
	assert.Greater(t, after[2].Version, before[1].Version)
	assert.Zero(t, g.counts(t, "a"))
	assert.Zero(t, g.counts(t, "b"))
	assert.Equal(t, relation.Relation{Blocking: true}, contract.Must(g.Relations(ctx, "a", []id.ID{"b"}, time.Now()))(t)["b"])
	assert.Equal(t, relation.Relation{BlockedBy: true}, contract.Must(g.Relations(ctx, "b", []id.ID{"a"}, time.Now()))(t)["a"])
	assert.Equal(t, []page.Entry{{Position: block.Position, ID: "b"}}, contract.Must(g.Blocked(ctx, []page.Query{{Owner: "a", Limit: 5}}))(t)[0])
	require.ErrorIs(t, g.Follow(ctx, g.edge("a", "b"), g.event()), social.ErrBlocked)
	require.ErrorIs(t, g.Follow(ctx, g.edge("b", "a"), g.event()), social.ErrBlocked)

	require.NoError(t, g.Unblock(ctx, block, g.event()))
	assert.Empty(t, contract.Must(g.Relations(ctx, "a", []id.ID{"b"}, time.Now()))(t))
	assert.Len(t, eventstest.Drain(t, g), 1)
}

func lists(t *testing.T, g graph) {
	ctx := t.Context()
	c, a, b := g.follow(t, "c", "z"), g.follow(t, "a", "z"), g.follow(t, "b", "z")
	g.follow(t, "a", "y")
	g.follow(t, "a", "x")

	followers := contract.Must(g.Followers(ctx, []page.Query{
		{Owner: "z", Limit: 2}, {Owner: "nobody", Limit: 2}, {Owner: "z", After: a.Position, Limit: 5},
	}))(t)

	require.Len(t, followers, 3)
	assert.Equal(t, []page.Entry{b, a}, followers[0])
	assert.Empty(t, followers[1])
	assert.Equal(t, []page.Entry{c}, followers[2])
	assert.Equal(t, []id.ID{"x", "y", "z"}, page.IDs(contract.Must(g.Following(ctx, []page.Query{{Owner: "a", Limit: 5}}))(t)[0]))
	assert.Equal(t, []id.ID{"z", "x"}, contract.Must(g.MostFollowed(ctx, 2))(t))
	assert.Equal(t, []id.ID{"z", "x", "y"}, contract.Must(g.MostFollowed(ctx, 10))(t))
}

func friends(t *testing.T, g graph) {
	for _, ends := range []string{"ab", "ac", "ad", "ae", "af", "fa", "ea", "ca", "ba", "ga", "zb", "bz", "zc", "ez", "zd", "dz"} {
		g.follow(t, id.ID(ends[:1]), id.ID(ends[1:]))
	}
	read := func(sharedWith id.ID, queries ...page.Query) [][]page.Entry {
		return contract.Must(g.Friends(t.Context(), sharedWith, queries))(t)
	}

	first := read("", page.Query{Owner: "a", Limit: 2}, page.Query{Owner: "g", Limit: 2})
	require.Equal(t, []id.ID{"f", "e"}, page.IDs(first[0]))
	assert.Empty(t, first[1])
	assert.Equal(t, []id.ID{"c", "b"}, page.IDs(read("", page.Query{Owner: "a", After: first[0][1].Position, Limit: 2})[0]))
	assert.Equal(t, []id.ID{"b"}, page.IDs(read("z", page.Query{Owner: "a", Limit: 1})[0]))
}

func imported(t *testing.T, g graph) {
	ctx := t.Context()
	g.follow(t, "a", "b")
	require.NoError(t, g.Block(ctx, g.edge("c", "a"), g.blockEvents()))
	eventstest.Drain(t, g)
	_, before := g.followees(t, "a")

	added := contract.Must(g.Import(ctx, []social.Edge{g.edge("a", "b"), g.edge("a", "c"), g.edge("c", "a"), g.edge("a", "d"), g.edge("e", "d")}))(t)

	followees, after := g.followees(t, "a")
	assert.Equal(t, 2, added)
	assert.ElementsMatch(t, []id.ID{"b", "d"}, followees)
	assert.Greater(t, after, before)
	assert.Equal(t, social.Counts{Followers: 2}, g.counts(t, "d"))
	assert.Equal(t, social.Counts{Following: 2}, g.counts(t, "a"))
	assert.Empty(t, eventstest.Drain(t, g))
}

func racing(t *testing.T, g graph) {
	ctx, accounts := t.Context(), []id.ID{"a", "b", "c"}
	var racers sync.WaitGroup
	for seed := range uint64(6) {
		racers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 30 {
				pair := random.Perm(len(accounts))
				assert.NoError(t, g.randomWrite(t, random, g.edge(accounts[pair[0]], accounts[pair[1]])))
			}
		})
	}
	racers.Wait()

	for _, account := range accounts {
		query := []page.Query{{Owner: account, Limit: 10}}
		assert.Equal(t, social.Counts{
			Followers: len(contract.Must(g.Followers(ctx, query))(t)[0]), Following: len(contract.Must(g.Following(ctx, query))(t)[0]),
		}, g.counts(t, account))
		for _, r := range contract.Must(g.Relations(ctx, account, accounts, time.Now()))(t) {
			assert.False(t, r.Blocked() && (r.Following || r.FollowedBy || r.Requested || r.RequestedBy))
			assert.False(t, r.Following && r.Requested)
		}
	}
}

func (g graph) randomWrite(t *testing.T, random *rand.Rand, edge social.Edge) (err error) {
	switch ctx, roll := t.Context(), random.IntN(20); {
	case roll == 0:
		err = g.Block(ctx, edge, g.blockEvents())
	case roll < 5:
		err = g.Unblock(ctx, edge, g.event())
	case roll < 9:
		err = g.Unfollow(ctx, edge, g.event())
	case roll < 12:
		err = g.Follow(ctx, edge, g.event())
	case roll < 15:
		err = g.Request(ctx, edge, g.event())
	case roll < 18:
		err = g.Accept(ctx, []social.Acceptance{{Edge: edge, Event: g.event()}})
	case roll == 18:
		err = g.DropRequest(ctx, edge, g.event())
	default:
		var mended int
		_, mended, err = g.Recount(ctx, "", 10)
		assert.Zero(t, mended)
	}
	if errors.Is(err, social.ErrBlocked) {
		return nil
	}
	return err
}
