package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// LoggedStore is a Store with its Log.
type LoggedStore interface {
	Store
	feed.Log
}

// RunPersonal checks the contract of feed.PersonalStore.
func RunPersonal(t *testing.T, open func(*testing.T) LoggedStore) {
	contract.Run(t, func(t *testing.T) site { return site{open(t), id.NewSource(time.Now)} }, contract.Checks[site]{
		"erased reactions leave exact tallies":           erasedReactions,
		"erased posts leave others' replies and no list": erasedPosts,
	})
}

func erasedReactions(t *testing.T, s site) {
	ctx := t.Context()
	post, other := s.publish(t, s.draft("author")).ID, s.publish(t, s.draft("author")).ID
	kept := s.react(t, feed.Like, post, "kept")
	like, repost, withdrawn := s.react(t, feed.Like, post, "gone"), s.react(t, feed.Repost, post, "gone"), s.react(t, feed.Like, other, "gone")
	s.withdraw(t, withdrawn)
	given := []feed.Given{{Reaction: withdrawn}, {Reaction: repost, Active: true}, {Reaction: like, Active: true}}
	require.Equal(t, given, contract.Must(s.ReactionsBy(ctx, page.Query{Owner: "gone", Limit: 9}))(t))
	assert.Equal(t, given[1:2], contract.Must(s.ReactionsBy(ctx, page.Query{Owner: "gone", After: withdrawn.Position, Limit: 1}))(t))
	assert.Len(t, contract.Must(s.ReactionsTo(ctx, []id.ID{post, other}, 9))(t), 4)

	for range 2 {
		require.NoError(t, s.EraseReactions(ctx, given))
	}

	assert.Equal(t, []feed.Given{{Reaction: kept, Active: true}}, contract.Must(s.ReactionsTo(ctx, []id.ID{post, other}, 9))(t))
	assert.Equal(t, feed.Tally{LikeCount: 1}, s.tally(t, "gone", post))
	assert.Zero(t, s.tally(t, "gone", other))
	assert.Empty(t, contract.Must(s.Activity(ctx, []id.ID{"gone"}, feed.Span{Limit: 9}))(t))
}

func erasedPosts(t *testing.T, s site) {
	ctx := t.Context()
	parent, own, deleted, reply, quote, mention := s.draft("kept"), s.draft("gone"), s.draft("gone"), s.draft("kept"), s.draft("kept"), s.draft("kept")
	toParent, toOwn := feed.Reference{PostID: parent.ID, AuthorID: "kept"}, feed.Reference{PostID: own.ID, AuthorID: "gone"}
	own.ReplyTo, own.MediaIDs, deleted.ReplyTo = toParent, []id.ID{"med_1"}, toParent
	reply.ReplyTo, reply.Quote, quote.ReplyTo, quote.Quote, mention.MentionIDs = toOwn, toParent, toParent, toOwn, []id.ID{"gone", "goner"}
	contract.Must(s.CreatePost(ctx, own, "é key", s.event()))(t)
	contract.Must(s.CreatePost(ctx, parent, "é key", s.event()))(t)
	for _, post := range []*feed.Post{deleted, reply, quote, mention} {
		s.publish(t, post)
	}
	require.NoError(t, s.DeletePost(ctx, deleted.ID, s.event()))
	authored, referring := []id.ID{own.ID, deleted.ID}, []id.ID{reply.ID, quote.ID, mention.ID}
	require.ElementsMatch(t, authored, contract.Must(s.Authored(ctx, "gone", 9))(t))
	require.ElementsMatch(t, referring, contract.Must(s.Referring(ctx, "gone", 9))(t))

	for range 2 {
		require.NoError(t, s.Detach(ctx, "gone", referring))
		require.NoError(t, s.ErasePosts(ctx, authored))
		require.NoError(t, s.EraseAccount(ctx, "gone"))
	}

	stored := func(post *feed.Post) *feed.Post { return contract.Must(s.Posts(ctx, []id.ID{post.ID}))(t)[0] }
	erased := feed.Reference{PostID: feed.Erased}
	assert.Equal(t, []feed.Reference{erased, toParent}, []feed.Reference{stored(reply).ReplyTo, stored(reply).Quote})
	assert.Equal(t, []feed.Reference{toParent, erased}, []feed.Reference{stored(quote).ReplyTo, stored(quote).Quote})
	assert.Equal(t, []id.ID{"goner"}, stored(mention).MentionIDs)
	assert.Empty(t, contract.Must(s.Referring(ctx, "gone", 9))(t))
	assert.Empty(t, contract.Must(s.Posts(ctx, authored))(t))
	assert.Equal(t, feed.Tally{ReplyCount: 1}, s.tally(t, "", parent.ID))
	assert.Zero(t, s.tally(t, "", own.ID))
	assert.Empty(t, contract.Must(s.Replies(ctx, []page.Query{{Owner: own.ID, Limit: 9}}))(t)[0])
	assert.Empty(t, contract.Must(s.Activity(ctx, []id.ID{"gone"}, feed.Span{Limit: 9}))(t))
	assert.Empty(t, contract.Must(s.Attachments(ctx, own.MediaIDs))(t))
	assert.Empty(t, contract.Must(s.PostByKey(ctx, "gone", "é key"))(t))
	assert.Equal(t, parent.ID, contract.Must(s.PostByKey(ctx, "kept", "é key"))(t))
}

// RunDropper checks the contract of feed.Dropper.
func RunDropper[T interface {
	feed.Timelines
	feed.Dropper
}](t *testing.T, timelines T) {
	build(t, timelines, feed.Window{Entries: entries("1")})
	require.NoError(t, timelines.Drop(t.Context(), []id.ID{"other"}))
	require.NotNil(t, top(t, timelines))

	require.NoError(t, timelines.Drop(t.Context(), []id.ID{"other", "reader"}))

	assert.Nil(t, top(t, timelines))
}
