package storetest

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

func activity(t *testing.T, s site) {
	first, foreign, deleted := s.publish(t, s.draft("a")), s.publish(t, s.draft("x")), s.publish(t, s.draft("a"))
	repost := page.Entry{Position: s.react(t, feed.Repost, foreign.ID, "b").Position, ID: foreign.ID}
	s.react(t, feed.Like, foreign.ID, "a")
	s.withdraw(t, s.react(t, feed.Repost, foreign.ID, "a"))
	last := s.publish(t, s.draft("b"))
	require.NoError(t, s.DeletePost(t.Context(), deleted.ID, s.event()))
	read := func(span feed.Span) []page.Entry {
		return contract.Must(s.Activity(t.Context(), []id.ID{"a", "b"}, span))(t)
	}

	assert.Equal(t, []page.Entry{last, repost, first}, read(feed.Span{Limit: 10}))
	assert.Equal(t, []page.Entry{repost}, read(feed.Span{After: last.Position, Limit: 1}))
	assert.Equal(t, []page.Entry{first, repost}, read(feed.Span{Ascending: true, Limit: 2}))
	assert.Equal(t, []page.Entry{last}, read(feed.Span{Ascending: true, After: repost.Position, Limit: 10}))
	assert.Equal(t, [][]page.Entry{{first}, {last}, {repost}}, contract.Must(s.Activities(t.Context(),
		[]page.Query{{Owner: "a", Limit: 9}, {Owner: "b", Limit: 1}, {Owner: "b", After: last.Position, Limit: 9}}))(t))
}

func latestReposts(t *testing.T, s site) {
	popular, quiet := s.publish(t, s.draft("a")).ID, s.publish(t, s.draft("a")).ID
	early, late := s.react(t, feed.Repost, popular, "c"), s.react(t, feed.Repost, popular, "b")
	s.withdraw(t, s.react(t, feed.Repost, popular, "d"))
	s.react(t, feed.Like, quiet, "b")
	latest := func(upTo string, accounts ...id.ID) map[id.ID]page.Entry {
		return contract.Must(s.LatestReposts(t.Context(), []id.ID{popular, quiet}, accounts, upTo))(t)
	}

	// With fewer reposts than accounts, and then with more.
	for _, stranger := range []id.ID{"x", "y", "z"} {
		s.react(t, feed.Repost, popular, stranger)
		assert.Equal(t, map[id.ID]page.Entry{popular: byAccount(late)}, latest("", "b", "c", "d"))
		assert.Equal(t, map[id.ID]page.Entry{popular: byAccount(early)}, latest(early.Position, "b", "c", "d"))
	}
	assert.Empty(t, latest(""))
}

func repairedActivity(t *testing.T, s site) {
	ctx, kept := t.Context(), s.publish(t, s.draft("a"))
	added := page.Entry{Position: s.ids.Key(), ID: "pst_added"}
	set := func(present bool, places ...feed.Place) []page.Entry {
		require.NoError(t, s.SetActivity(ctx, places, present))
		return contract.Must(s.Activity(ctx, []id.ID{"a", "chn_b"}, feed.Span{Limit: 9}))(t)
	}

	assert.Equal(t, []page.Entry{added, kept, kept},
		set(true, feed.Place{Source: "a", Entry: kept}, feed.Place{Source: "chn_b", Entry: kept}, feed.Place{Source: "a", Entry: added}))
	assert.Equal(t, []page.Entry{added, kept}, set(false, feed.Place{Source: "a", Entry: kept}, feed.Place{Source: "chn_b", Entry: added}))
	assert.Equal(t, []page.Entry{added, kept}, set(true))
}

func unpushed(t *testing.T, s site) {
	ctx := t.Context()
	read := func() map[id.ID]string { return contract.Must(s.Unpushed(ctx, []id.ID{"a", "b", "c"}))(t) }
	for _, position := range []string{"2", "4", "3"} {
		require.NoError(t, s.MarkPulled(ctx, "a", position))
	}
	chunks := []feed.Chunk{{ActorID: "a", Position: "5", After: "x"}, {ActorID: "b", Position: "6", After: "x"}, {ActorID: "b", Position: "6", After: "y"}}
	for _, chunk := range slices.Concat(chunks, chunks) {
		require.NoError(t, s.OweChunk(ctx, chunk, s.event()))
	}
	assert.Equal(t, 2*len(chunks), contract.Must(s.Depth(ctx))(t))
	assert.Equal(t, map[id.ID]string{"a": "5", "b": "6"}, read())

	for _, chunk := range slices.Concat(chunks[:2], chunks[:2]) {
		require.NoError(t, s.SettleChunk(ctx, chunk))
	}
	assert.Equal(t, map[id.ID]string{"a": "4", "b": "6"}, read())
	require.NoError(t, s.SettleChunk(ctx, chunks[2]))
	assert.Equal(t, map[id.ID]string{"a": "4"}, read())
	assert.Empty(t, contract.Must(s.Unpushed(ctx, nil))(t))
}

func markers(t *testing.T, s site) {
	var devices sync.WaitGroup
	for _, position := range []string{"1", "5", "3", "4", "2"} {
		devices.Go(func() { assert.NoError(t, s.RaiseMarker(t.Context(), "a", "home", position)) })
	}
	devices.Wait()
	require.NoError(t, s.RaiseMarker(t.Context(), "a", "list", "1"))
	require.NoError(t, s.RaiseMarker(t.Context(), "b", "home", "9"))

	assert.Equal(t, map[string]string{"home": "5", "list": "1"}, contract.Must(s.Markers(t.Context(), "a"))(t))

	for range 2 {
		require.NoError(t, s.DropMarker(t.Context(), "a", "home"))
	}
	assert.Equal(t, map[string]string{"list": "1"}, contract.Must(s.Markers(t.Context(), "a"))(t))
	assert.Equal(t, map[string]string{"home": "9"}, contract.Must(s.Markers(t.Context(), "b"))(t))
}

func erasedReader(t *testing.T, s site) {
	ctx, log := t.Context(), s.Store.(feed.Log)
	head := appendAt(t, log, time.Now(), change("a", "kept"), change("b", "kept"), change("c", "gone"), change("d", "gone"))
	require.NoError(t, s.MarkPulled(ctx, "gone", "1"))
	require.NoError(t, s.RaiseMarker(ctx, "gone", "home", "1"))

	require.NoError(t, s.EraseChanges(ctx, []id.ID{"pst_a"}))
	require.NoError(t, s.EraseAccount(ctx, "gone"))

	assert.Equal(t, head, contract.Must(log.Head(ctx))(t))
	assert.Equal(t, []string{"b"}, keys(contract.Must(log.Read(ctx, []id.ID{"kept", "gone"}, 0, head.Sequence, 9))(t)))
	assert.Empty(t, contract.Must(s.Unpushed(ctx, []id.ID{"gone"}))(t))
	assert.Empty(t, contract.Must(s.Markers(ctx, "gone"))(t))
}

func relisted(t *testing.T, s site) {
	ctx, tagged, deleted := t.Context(), s.draft("a"), s.draft("a")
	tagged.Hashtags, deleted.Hashtags = []string{"tag"}, []string{"tag"}
	post := s.publish(t, tagged)
	s.publish(t, deleted)
	require.NoError(t, s.DeletePost(ctx, deleted.ID, s.event()))
	repost := page.Entry{Position: s.react(t, feed.Repost, tagged.ID, "b").Position, ID: tagged.ID}
	service := feed.New(feed.Deps{Store: s, Changes: s.Store.(feed.Log), Now: time.Now})
	channels := tagged.Channels()
	// An earlier release listed nothing in channels.
	lose := func(more ...feed.Place) {
		require.NoError(t, s.SetActivity(ctx, append(more, feed.Place{Source: channels[0], Entry: post}, feed.Place{Source: channels[1], Entry: post}), false))
	}
	read := func() []page.Entry {
		return contract.Must(s.Activity(ctx, append(channels, "a", "b"), feed.Span{Limit: 9}))(t)
	}

	lose()
	require.NoError(t, service.Sweep(ctx))
	assert.Equal(t, []page.Entry{repost, post, post, post}, read())

	lose(feed.Place{Source: "a", Entry: post}, feed.Place{Source: "b", Entry: repost})
	require.NoError(t, service.Sweep(ctx))
	assert.Empty(t, read(), "the sweep goes through the posts only once")
	require.NoError(t, service.Relist(ctx, func(int) {}))
	assert.Equal(t, []page.Entry{repost, post, post, post}, read())
}
