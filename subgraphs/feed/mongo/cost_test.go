package mongo

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// populate gives each of many owners a list of the same length. Their positions interleave.
func populate(t *testing.T, s *Store, l list, count, length int) (owners []id.ID, ascending []entry) {
	for i := range count {
		owners = append(owners, id.ID(fmt.Sprint("owner", i)))
	}
	for i := range count * length {
		ascending = append(ascending, newEntry(owners[i%count], l, fmt.Sprintf("%06d", i), id.ID(fmt.Sprint("member", i/count))))
	}
	for some := range slices.Chunk(ascending, 2000) {
		require.NoError(t, s.lists.Insert(t.Context(), some...))
	}
	return owners, ascending
}

func TestActivityOfManyAccountsDoesNotReadTheirHistory(t *testing.T) {
	const count, limit = 2100, 20
	site := mongotest.New(t)
	s := New(site.Open(t))
	accounts, all := populate(t, s, activity, count, 10)
	newest := pageEntries(all[len(all)-limit:])
	slices.Reverse(newest)

	for span, want := range map[feed.Span][]page.Entry{
		{Limit: limit}: newest,
		{Limit: limit, Ascending: true, After: all[189].Position}: pageEntries(all[190 : 190+limit]),
	} {
		cost := site.Profile(t, func() { assert.Equal(t, want, contract.Must(s.Activity(t.Context(), accounts, span))(t)) })
		assert.Equal(t, 1, cost.Commands)
		assert.Less(t, cost.Keys, count*3/2)
		assert.Zero(t, cost.Documents)
	}
}

func TestReactionsAreReadFromTheIndex(t *testing.T) {
	const count, length = 30, 50
	ctx, site := t.Context(), mongotest.New(t)
	s := New(site.Open(t))
	posts, all := populate(t, s, reposts, count, length)

	cost := site.Profile(t, func() {
		assert.Equal(t, page.Entry{Position: all[7*count].Position, ID: "member7"},
			contract.Must(s.LatestReposts(ctx, posts, []id.ID{"member3", "member7"}, ""))(t)[posts[0]])
	})
	assert.Equal(t, 1, cost.Commands)
	assert.Zero(t, cost.Documents)

	cost = site.Profile(t, func() {
		contract.Must(s.Reactors(ctx, feed.Repost, []page.Query{{Owner: posts[0], Limit: 5}, {Owner: posts[1], After: all[len(all)/2].Position, Limit: 5}}))(t)
	})
	assert.Equal(t, mongotest.Cost{Commands: 1, Keys: 10, Documents: 10}, cost)
}

// The posts have entries and no rows of counts, as the release before those left them.
func TestPopularPostsAreCountedOnceAndThenCostLittle(t *testing.T) {
	const length = 2000
	ctx, site := t.Context(), mongotest.New(t)
	s := New(site.Open(t))
	posts, _ := populate(t, s, likes, 2, length)
	populate(t, s, publicReplies, 2, 3)
	populate(t, s, reposts, 1, 4)
	require.NoError(t, s.posts.Insert(ctx, post{ID: posts[0]}, post{ID: posts[1]}))
	react := func(kind feed.ReactionKind, post, user id.ID) feed.Reaction {
		r := feed.Reaction{Kind: kind, PostID: post, UserID: user, Position: string(user)}
		require.NoError(t, s.React(ctx, r, events.Event{ID: id.Of(id.Event, fmt.Sprint(r))}))
		return r
	}
	react(feed.Like, posts[0], "viewer")
	react(feed.Repost, posts[0], "viewer")
	contract.Must(s.Withdraw(ctx, react(feed.Like, posts[1], "viewer"), events.Event{ID: "evt_withdrawn"}))(t)
	want := map[id.ID]feed.Tally{
		posts[0]: {LikeCount: length + 1, RepostCount: 5, ReplyCount: 3, ViewerLiked: true, ViewerReposted: true},
		posts[1]: {LikeCount: length, ReplyCount: 3},
	}
	read := func() { assert.Equal(t, want, contract.Must(s.Tallies(ctx, "viewer", posts))(t)) }

	read()
	for i := range 3 * foldAt {
		react(feed.Like, posts[1], id.ID(fmt.Sprint("fan", i)))
	}
	want[posts[1]] = feed.Tally{LikeCount: length + 3*foldAt, ReplyCount: 3}
	read()
	cost := site.Profile(t, read)

	assert.Equal(t, 1, cost.Commands)
	assert.Less(t, cost.Keys, 12)
	assert.Less(t, cost.Documents, 10)
	assert.False(t, contract.Must(s.Tallies(ctx, "$member", posts))(t)[posts[0]].ViewerLiked)
}
