package storetest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

func (s site) reactors(t *testing.T, kind feed.ReactionKind, post id.ID) []page.Entry {
	return contract.Must(s.Reactors(t.Context(), kind, []page.Query{{Owner: post, Limit: 100}}))(t)[0]
}

func byAccount(r feed.Reaction) page.Entry { return page.Entry{Position: r.Position, ID: r.UserID} }

func reactionLife(t *testing.T, s site) {
	post := s.publish(t, s.draft("a")).ID
	repost := s.react(t, feed.Repost, post, "c")
	eventstest.Drain(t, s)

	like := s.react(t, feed.Like, post, "b")
	s.react(t, feed.Like, post, "b")
	assert.Equal(t, feed.Tally{LikeCount: 1, RepostCount: 1, ViewerLiked: true}, s.tally(t, "b", post))
	assert.Equal(t, feed.Tally{LikeCount: 1, RepostCount: 1, ViewerReposted: true}, s.tally(t, "c", post))
	assert.Equal(t, []page.Entry{byAccount(like)}, s.reactors(t, feed.Like, post))
	assert.Equal(t, []page.Entry{byAccount(repost)}, s.reactors(t, feed.Repost, post))

	assert.True(t, s.withdraw(t, like))
	assert.True(t, s.withdraw(t, like))
	assert.False(t, s.withdraw(t, feed.Reaction{Kind: feed.Like, PostID: post, UserID: "c"}))
	assert.Equal(t, feed.Tally{RepostCount: 1}, s.tally(t, "b", post))
	assert.Empty(t, s.reactors(t, feed.Like, post))

	again := s.react(t, feed.Like, post, "b")
	assert.Equal(t, []page.Entry{byAccount(again)}, s.reactors(t, feed.Like, post))
	var versions []int64
	for _, event := range eventstest.Drain(t, s) {
		versions = append(versions, event.Version)
	}
	assert.Equal(t, []int64{1, 2, 3}, versions)
}

func racingReactions(t *testing.T, s site) {
	post := s.publish(t, s.draft("a")).ID
	var racers sync.WaitGroup
	for i := range 24 {
		racers.Go(func() {
			like := feed.Reaction{Kind: feed.Like, PostID: post, UserID: id.ID(fmt.Sprint(i / 2)), Position: s.ids.Key()}
			assert.NoError(t, s.React(t.Context(), like, s.event()))
			if i < 8 {
				_, err := s.Withdraw(t.Context(), like, s.event())
				assert.NoError(t, err)
			}
		})
	}
	racers.Wait()
	assert.Equal(t, 8, s.tally(t, "", post).LikeCount)
	assert.Len(t, s.reactors(t, feed.Like, post), 8)
}
