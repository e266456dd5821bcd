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
		assert.Equal(t, feed.Tally{RepostCount: length, ViewerReposted: true}, contract.Must(s.Tallies(ctx, "member7", posts))(t)[posts[0]])
		assert.Equal(t, feed.Tally{RepostCount: length}, contract.Must(s.Tallies(ctx, "$member", posts))(t)[posts[0]])
		assert.Equal(t, page.Entry{Position: all[7*count].Position, ID: "member7"},
			contract.Must(s.LatestReposts(ctx, posts, []id.ID{"member3", "member7"}, ""))(t)[posts[0]])
	})
	assert.Equal(t, 3, cost.Commands)
	assert.Zero(t, cost.Documents)

	cost = site.Profile(t, func() {
		contract.Must(s.Reactors(ctx, feed.Repost, []page.Query{{Owner: posts[0], Limit: 5}, {Owner: posts[1], After: all[len(all)/2].Position, Limit: 5}}))(t)
	})
	assert.Equal(t, mongotest.Cost{Commands: 1, Keys: 10, Documents: 10}, cost)
}

func TestPopularPostsAreTalliedExactly(t *testing.T) {
	ctx, site := t.Context(), mongotest.New(t)
	s := New(site.Open(t))
	posts, _ := populate(t, s, likes, 2, walkLimit)
	populate(t, s, publicReplies, 2, 3)
	populate(t, s, reposts, 1, 4)
	require.NoError(t, s.posts.Insert(ctx, post{ID: posts[0]}, post{ID: posts[1]}))
	react := func(kind feed.ReactionKind, post id.ID) feed.Reaction {
		r := feed.Reaction{Kind: kind, PostID: post, UserID: "viewer", Position: "1"}
		require.NoError(t, s.React(ctx, r, events.Event{ID: id.Of(id.Event, string(kind)+string(post))}))
		return r
	}
	react(feed.Like, posts[0])
	react(feed.Repost, posts[0])
	contract.Must(s.Withdraw(ctx, react(feed.Like, posts[1]), events.Event{ID: "evt_withdrawn"}))(t)

	cost := site.Profile(t, func() {
		assert.Equal(t, map[id.ID]feed.Tally{
			posts[0]: {LikeCount: walkLimit + 1, RepostCount: 5, ReplyCount: 3, ViewerLiked: true, ViewerReposted: true},
			posts[1]: {LikeCount: walkLimit, ReplyCount: 3},
		}, contract.Must(s.Tallies(ctx, "viewer", posts))(t))
	})

	assert.Equal(t, 3, cost.Commands)
	assert.Less(t, cost.Documents, 10)
}
