package storetest

import (
	"testing"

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

func pulled(t *testing.T, s site) {
	for _, account := range []id.ID{"a", "a", "c"} {
		require.NoError(t, s.MarkPulled(t.Context(), account))
	}
	assert.Equal(t, []id.ID{"a"}, contract.Must(s.Pulled(t.Context(), []id.ID{"a", "b"}))(t))
	assert.Empty(t, contract.Must(s.Pulled(t.Context(), nil))(t))
}
