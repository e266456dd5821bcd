package storetest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/emoji"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// RunReactions checks the contracts of emoji, bookmarks, pins and counts.
func RunReactions(t *testing.T, open func(*testing.T) Store) {
	contract.Run(t, func(t *testing.T) site { return site{open(t), id.NewSource(time.Now)} }, contract.Checks[site]{
		"an account's first and last emoji have events": emojiLife,
		"racing emoji and pins keep to their limits":    racingLimits,
		"a deleted post frees its pin":                  pinsOfDeleted,
		"erasure takes every kind of reaction":          erasedKinds,
		"a hot post's counts are exact at every read":   hotPost,
	})
}

func (s site) reaction(kind feed.ReactionKind, post, user id.ID) feed.Reaction {
	return feed.Reaction{Kind: kind, PostID: post, UserID: user, Position: s.ids.Key()}
}

func (s site) addEmoji(ctx context.Context, e emoji.Emoji, post, user id.ID) error {
	return s.AddEmoji(ctx, s.reaction(feed.EmojiKind(e), post, user), 2, s.event())
}

func (s site) pin(ctx context.Context, post id.ID) error {
	return s.Pin(ctx, s.reaction(feed.Pin, post, "a"), 2, s.event())
}

func (s site) emoji(t *testing.T, viewer, post id.ID) []feed.EmojiTally {
	return contract.Must(s.EmojiTallies(t.Context(), viewer, []id.ID{post}))(t)[post]
}

func (s site) kept(t *testing.T, kind feed.ReactionKind, account id.ID) []id.ID {
	return page.IDs(contract.Must(s.Kept(t.Context(), kind, []page.Query{{Owner: account, Limit: 100}}))(t)[0])
}

func emojiLife(t *testing.T, s site) {
	ctx, post := t.Context(), s.publish(t, s.draft("a")).ID
	remove := func(e emoji.Emoji) bool {
		return contract.Must(s.RemoveEmoji(ctx, s.reaction(feed.EmojiKind(e), post, "b"), s.event()))(t)
	}
	require.NoError(t, s.addEmoji(ctx, "👍", post, "c"))
	eventstest.Drain(t, s)

	for _, e := range []emoji.Emoji{"👍", "#\u20E3", "👍"} {
		require.NoError(t, s.addEmoji(ctx, e, post, "b"))
	}
	require.ErrorIs(t, s.addEmoji(ctx, "🎉", post, "b"), feed.ErrTooMany)
	assert.ElementsMatch(t, []feed.EmojiTally{{Which: "👍", Count: 2, ViewerReacted: true}, {Which: "#\u20E3", Count: 1}}, s.emoji(t, "c", post))
	assert.Zero(t, s.tally(t, "b", post))

	assert.Equal(t, []bool{true, true, false}, []bool{remove("👍"), remove("👍"), remove("🎉")})
	assert.Equal(t, []id.ID{"c"}, page.IDs(s.reactors(t, feed.EmojiKind("👍"), post)))
	assert.Equal(t, []id.ID{"b", "c"}, page.IDs(s.reactors(t, feed.AnyEmoji, post)))
	assert.Len(t, eventstest.Drain(t, s), 1)

	remove("#\u20E3")
	assert.Equal(t, []feed.EmojiTally{{Which: "👍", Count: 1}}, s.emoji(t, "b", post))
	assert.Equal(t, []id.ID{"c"}, page.IDs(s.reactors(t, feed.AnyEmoji, post)))
	require.NoError(t, s.addEmoji(ctx, "🎉", post, "b"))
	later := eventstest.Drain(t, s)
	require.Len(t, later, 2)
	assert.Equal(t, []int64{2, 3}, []int64{later[0].Version, later[1].Version})
}

func racingLimits(t *testing.T, s site) {
	ctx, post := t.Context(), s.publish(t, s.draft("a")).ID
	var racers sync.WaitGroup
	var refused atomic.Int32
	note := func(err error) {
		if errors.Is(err, feed.ErrTooMany) {
			refused.Add(1)
		} else {
			assert.NoError(t, err)
		}
	}
	start := make(chan struct{})
	for _, e := range "🍇🍈🍉🍊🍋🍌" {
		own := s.publish(t, s.draft("a")).ID
		racers.Go(func() { <-start; note(s.addEmoji(ctx, emoji.Emoji(e), post, "b")) })
		racers.Go(func() { <-start; note(s.pin(ctx, own)) })
	}
	close(start)
	racers.Wait()

	assert.EqualValues(t, 8, refused.Load())
	assert.Len(t, s.emoji(t, "b", post), 2)
	assert.Len(t, s.kept(t, feed.Pin, "a"), 2)
}

func pinsOfDeleted(t *testing.T, s site) {
	ctx := t.Context()
	first, second, third := s.publish(t, s.draft("a")).ID, s.publish(t, s.draft("a")).ID, s.publish(t, s.draft("a")).ID
	for _, post := range []id.ID{second, first, second} {
		require.NoError(t, s.pin(ctx, post))
	}
	require.ErrorIs(t, s.pin(ctx, third), feed.ErrTooMany)

	require.NoError(t, s.DeletePost(ctx, second, s.event()))
	require.NoError(t, s.pin(ctx, third))

	assert.Equal(t, []id.ID{third, first}, s.kept(t, feed.Pin, "a"))
	s.withdraw(t, s.reaction(feed.Pin, first, "a"))
	assert.Equal(t, map[id.ID]bool{third: true}, contract.Must(s.Giving(ctx, []feed.Reaction{
		s.reaction(feed.Pin, first, "a"), s.reaction(feed.Pin, second, "a"), s.reaction(feed.Pin, third, "a"),
		s.reaction(feed.Pin, first, "b"), s.reaction(feed.Bookmark, first, "a"),
	}))(t))
}

func erasedKinds(t *testing.T, s site) {
	ctx, post := t.Context(), s.publish(t, s.draft("a")).ID
	require.NoError(t, errors.Join(s.addEmoji(ctx, "👍", post, "a"), s.addEmoji(ctx, "👍", post, "b"), s.pin(ctx, post)))
	s.react(t, feed.Bookmark, post, "a")
	require.Equal(t, []id.ID{post}, s.kept(t, feed.Bookmark, "a"))
	require.Len(t, contract.Must(s.ReactionsTo(ctx, []id.ID{post}, 9))(t), 6)
	given := contract.Must(s.ReactionsBy(ctx, page.Query{Owner: "a", Limit: 9}))(t)

	for range 2 {
		require.NoError(t, s.EraseReactions(ctx, given))
	}

	assert.Len(t, contract.Must(s.ReactionsTo(ctx, []id.ID{post}, 9))(t), 2)
	assert.Equal(t, []feed.EmojiTally{{Which: "👍", Count: 1}}, s.emoji(t, "a", post))
	assert.Empty(t, append(s.kept(t, feed.Bookmark, "a"), s.kept(t, feed.Pin, "a")...))
}

// hotPost has accounts react, repeat themselves, reply and think again, while the post is read and recounted.
func hotPost(t *testing.T, s site) {
	const accounts = 60
	ctx, post := t.Context(), s.publish(t, s.draft("a")).ID
	var racers sync.WaitGroup
	for i := range accounts {
		racers.Go(func() {
			user := id.ID(fmt.Sprint("fan", i))
			like, reply := s.reaction(feed.Like, post, user), s.draft(user)
			reply.ReplyTo = feed.Reference{PostID: post, AuthorID: "a"}
			_, err := s.CreatePost(ctx, reply, "", s.event())
			assert.NoError(t, errors.Join(err, s.React(ctx, like, s.event()), s.React(ctx, like, s.event()), s.addEmoji(ctx, "👍", post, user)))

			tallies, err := s.Tallies(ctx, user, []id.ID{post})
			assert.NoError(t, err)
			assert.True(t, tallies[post].ViewerLiked && tallies[post].LikeCount > 0 && tallies[post].LikeCount <= accounts, "%+v", tallies[post])
			if i%3 == 0 {
				_, withdrawing := s.Withdraw(ctx, like, s.event())
				mended, err := s.Recount(ctx, []id.ID{post})
				assert.NoError(t, errors.Join(withdrawing, err, s.DeletePost(ctx, reply.ID, s.event())))
				assert.Zero(t, mended)
			}
		})
	}
	racers.Wait()

	assert.Equal(t, feed.Tally{LikeCount: accounts * 2 / 3, ReplyCount: accounts * 2 / 3}, s.tally(t, "", post))
	assert.Len(t, s.reactors(t, feed.Like, post), accounts*2/3)
	assert.Equal(t, []feed.EmojiTally{{Which: "👍", Count: accounts}}, s.emoji(t, "", post))
}
