package storetest

import (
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
	"tidings/subgraphs/feed"
)

func postLife(t *testing.T, s site) {
	ctx, created, deleted := t.Context(), s.event(), s.event()
	post := &feed.Post{
		ID: s.ids.New(id.Post), AuthorID: "a", Text: "$where 東京 #Tea", Visibility: feed.Followers, Hashtags: []string{"Tea"},
		ContentWarning: "$warning", Language: "pt-BR", ListID: "lst_1", ReplyRule: feed.FollowersReply,
		Poll:       &feed.Poll{Options: []string{"$yes", "いいえ"}, Multiple: true, EndsAt: time.UnixMilli(1234).UTC()},
		MentionIDs: []id.ID{"c", "b"}, MediaIDs: []id.ID{"med_2", "med_1"},
		ReplyTo: feed.Reference{PostID: "pst_1", AuthorID: "d"}, Quote: feed.Reference{PostID: "pst_2", AuthorID: "e"},
	}
	contract.Must(s.CreatePost(ctx, post, "", created))(t)
	post.Version = 1
	assert.Equal(t, []*feed.Post{post}, contract.Must(s.Posts(ctx, []id.ID{"pst_none", post.ID}))(t))

	require.NoError(t, s.DeletePost(ctx, post.ID, deleted))
	require.NoError(t, s.DeletePost(ctx, post.ID, s.event()))

	remains := contract.Must(s.Posts(ctx, []id.ID{post.ID}))(t)[0]
	assert.Empty(t, remains.Hashtags)
	post.Text, post.Hashtags, post.Deleted, post.Version = "", remains.Hashtags, true, 2
	post.ContentWarning, post.Language, post.Poll = "", "", nil
	assert.Equal(t, post, remains)
	assert.Equal(t, map[id.ID]id.ID{"med_1": post.ID}, contract.Must(s.Attachments(ctx, []id.ID{"med_1", "med_3"}))(t))
	assert.Equal(t, []events.Event{created.At(1), deleted.At(2)}, eventstest.Drain(t, s))
}

func takeDown(t *testing.T, s site) {
	store, ok := s.Store.(feed.TakeDownStore)
	if !ok {
		t.Skip("this store takes nothing down")
	}
	ctx, post, down, up := t.Context(), s.publish(t, s.draft("a")).ID, s.event(), s.event()
	read := func() *feed.Post { return contract.Must(s.Posts(ctx, []id.ID{post}))(t)[0] }
	want := read()
	eventstest.Drain(t, s)

	require.NoError(t, store.SetTakenDown(ctx, post, false, s.event()))
	require.NoError(t, store.SetTakenDown(ctx, post, true, down))
	require.NoError(t, store.SetTakenDown(ctx, post, true, s.event()))
	want.TakenDown, want.Version = true, 2
	assert.Equal(t, want, read())

	require.NoError(t, store.SetTakenDown(ctx, post, false, up))
	want.TakenDown, want.Version = false, 3
	assert.Equal(t, want, read())
	assert.Equal(t, []events.Event{down.At(2), up.At(3)}, eventstest.Drain(t, s))

	require.NoError(t, s.DeletePost(ctx, post, s.event()))
	require.NoError(t, store.SetTakenDown(ctx, post, true, s.event()))
	assert.False(t, read().TakenDown)
}

func idempotent(t *testing.T, s site) {
	ctx, stored := t.Context(), make([]id.ID, 8)
	var retries sync.WaitGroup
	for i := range stored {
		retries.Go(func() {
			post := s.draft("a")
			post.MediaIDs = []id.ID{"med_1"}
			var err error
			stored[i], err = s.CreatePost(ctx, post, "key", s.event())
			assert.NoError(t, err)
		})
	}
	retries.Wait()

	first := contract.Must(s.PostByKey(ctx, "a", "key"))(t)
	assert.Equal(t, []id.ID{first}, id.Unique(stored))
	assert.Len(t, eventstest.Drain(t, s), 1)
	assert.Empty(t, contract.Must(s.PostByKey(ctx, "b", "key"))(t))
	others := s.draft("b")
	assert.Equal(t, others.ID, contract.Must(s.CreatePost(ctx, others, "key", s.event()))(t))
}

func attachedOnce(t *testing.T, s site) {
	ctx, first, second := t.Context(), s.draft("a"), s.draft("a")
	first.MediaIDs, second.MediaIDs = []id.ID{"med_1"}, []id.ID{"med_2", "med_1"}
	s.publish(t, first)

	_, err := s.CreatePost(ctx, second, "key", s.event())

	require.ErrorIs(t, err, feed.ErrMediaTaken)
	assert.Empty(t, contract.Must(s.Posts(ctx, []id.ID{second.ID}))(t))
	assert.Empty(t, contract.Must(s.Attachments(ctx, []id.ID{"med_2"}))(t))
	assert.Len(t, eventstest.Drain(t, s), 1)
}

func lists(t *testing.T, s site) {
	ctx := t.Context()
	parent := s.publish(t, s.draft("a"))
	reply := func(visibility feed.Visibility) page.Entry {
		post := s.draft("b")
		post.Visibility, post.ReplyTo = visibility, feed.Reference{PostID: parent.ID, AuthorID: "a"}
		return s.publish(t, post)
	}
	public, deleted, private := reply(feed.Public), reply(feed.Public), reply(feed.Mentioned)
	require.NoError(t, s.DeletePost(ctx, deleted.ID, s.event()))

	assert.Equal(t, [][]page.Entry{{private}, {parent}, {public}}, contract.Must(s.PostsBy(ctx, []page.Query{
		{Owner: "b", Limit: 1}, {Owner: "a", Limit: 5}, {Owner: "b", After: private.Position, Limit: 5},
	}))(t))
	replies := contract.Must(s.Replies(ctx, []page.Query{{Owner: public.ID, Limit: 5}, {Owner: parent.ID, Limit: 5}}))(t)
	assert.Empty(t, replies[0])
	assert.Equal(t, []page.Entry{private, public}, replies[1])
	assert.Equal(t, feed.Tally{ReplyCount: 1}, s.tally(t, "", parent.ID))
	assert.Equal(t, []id.ID{public.ID, deleted.ID}, contract.Must(s.Scan(ctx, parent.ID, 2))(t))
}
