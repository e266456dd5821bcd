package storetest

import (
	"fmt"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

func revision(event events.Event, change func(*feed.Post)) feed.Revise {
	return func(before *feed.Post) (*feed.Post, events.Event, error) {
		after := *before
		after.Edits, after.EditedAt = before.Edits+1, new(time.UnixMilli(int64(before.Edits)).UTC())
		change(&after)
		return &after, event, nil
	}
}

func editLife(t *testing.T, s site) {
	ctx, post, edited := t.Context(), s.draft("a"), s.event()
	post.Hashtags, post.MentionIDs, post.ContentWarning, post.Language = []string{"old", "kept"}, []id.ID{"b"}, "warning", "en"
	s.publish(t, post)
	eventstest.Drain(t, s)
	ids := []id.ID{post.ID}
	listedIn := func(channels []id.ID) int {
		return len(contract.Must(s.Activity(ctx, channels, feed.Span{Limit: 9}))(t))
	}
	reword := revision(edited, func(p *feed.Post) {
		p.Text, p.ContentWarning, p.Language, p.Hashtags, p.MentionIDs = "$new", "", "fr", []string{"kept", "new"}, []id.ID{"c"}
	})

	require.ErrorIs(t, s.EditPost(ctx, post.ID, "", func(*feed.Post) (*feed.Post, events.Event, error) { return nil, events.Event{}, io.EOF }), io.EOF)
	require.NoError(t, s.EditPost(ctx, post.ID, "", reword))

	want, _, _ := reword(post)
	want.MediaIDs, want.Version = nil, 2
	got := contract.Must(s.Posts(ctx, ids))(t)[0]
	got.MediaIDs = nil
	assert.Equal(t, want, got)
	assert.Equal(t, map[id.ID][]feed.Version{post.ID: {post.Current()}}, contract.Must(s.Versions(ctx, ids))(t))
	assert.Equal(t, []events.Event{edited.At(2)}, eventstest.Drain(t, s))
	assert.Zero(t, listedIn(post.Channels()[:1]))
	assert.Equal(t, 3, listedIn(want.Channels()))
	assert.Empty(t, contract.Must(s.Referring(ctx, "b", 9))(t))
	assert.Equal(t, ids, contract.Must(s.Referring(ctx, "c", 9))(t))

	require.NoError(t, s.DeletePost(ctx, post.ID, s.event()))
	require.NoError(t, s.EditPost(ctx, post.ID, "", reword))

	assert.Empty(t, contract.Must(s.Versions(ctx, ids))(t))
	assert.Zero(t, listedIn(want.Channels()))
}

func racingEdits(t *testing.T, s site) {
	ctx, post := t.Context(), s.publish(t, s.draft("a")).ID
	ids, want := []id.ID{post}, []string{"text"}
	var editors sync.WaitGroup
	for i := range 11 {
		text := fmt.Sprint("edit ", i)
		want = append(want, text)
		for range 2 {
			editors.Go(func() {
				assert.NoError(t, s.EditPost(ctx, post, text, revision(s.event(), func(p *feed.Post) { p.Text = text })))
			})
		}
	}
	editors.Wait()

	said := []string{contract.Must(s.Posts(ctx, ids))(t)[0].Text}
	for i, version := range contract.Must(s.Versions(ctx, ids))(t)[post] {
		if said = append(said, version.Text); i > 0 {
			assert.EqualValues(t, i-1, version.CreatedAt.UnixMilli(), "oldest first")
		}
	}
	assert.ElementsMatch(t, want, said)

	require.NoError(t, s.ErasePosts(ctx, ids))
	assert.Empty(t, contract.Must(s.Versions(ctx, ids))(t))
}
