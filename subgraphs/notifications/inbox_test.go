package notifications_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/subgraphs/notifications"
)

func TestWhatArrivesAfterAPageStaysUnread(t *testing.T) {
	s := newSite(t)
	s.like("p", "a", 1)
	s.like("q", "a", 1)
	seen := s.page(s.author, 20, nil)
	s.like("p", "b", 1)
	s.like("r", "b", 1)
	s.markRead(contract.Must(notifications.InboxList.Position("upTo", seen.Info.StartCursor))(t))
	s.expect("author", "LIKE r [b] unread", "LIKE p [b a] unread", "LIKE q [a]")

	s.markRead("~")
	s.like("s", "a", 1)
	s.expect("author", "LIKE s [a] unread", "LIKE r [b]", "LIKE p [b a]", "LIKE q [a]")
}

func TestBlockedActorsAndHiddenPostsLeaveNoTrace(t *testing.T) {
	s := newSite(t)
	s.like("p", "a", 1)
	s.markRead("")
	before := s.page(s.author, 20, nil).Nodes()
	s.like("p", "blocked", 1)
	s.like("q", "blocker", 1)
	s.like("r", "a", 1)
	all := id.Each(s.page(s.author, 20, nil).Nodes(), func(n *notifications.Notification) id.ID { return n.ID })

	s.relations["blocked"], s.relations["blocker"] = relation.Relation{Blocking: true}, relation.Relation{BlockedBy: true}
	s.hidden["r"] = true
	s.expect("author", "LIKE p [a]")
	assert.Equal(t, before, s.page(s.author, 20, nil).Nodes())
	assert.WithinDuration(t, time.Now(), before[0].UpdatedAt, time.Hour)
	assert.Equal(t, map[id.ID]bool{before[0].ID: true}, contract.Must(s.Visible(t.Context(), s.author, all))(t))

	clear(s.relations)
	s.expect("author", "LIKE q [blocker] unread", "LIKE p [blocked a] unread")
}

func TestOnlyTheRecipientSeesANotification(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	s.like("p", "a", 1)
	ids := []id.ID{s.page(s.author, 1, nil).Nodes()[0].ID}
	require.Equal(t, id.Notification, ids[0].Kind())
	assert.Len(t, contract.Must(s.Notifications(ctx, s.author, ids))(t), 1)
	for _, viewer := range []auth.Viewer{{}, {UserID: "a"}} {
		assert.Empty(t, contract.Must(s.Notifications(ctx, viewer, ids))(t))
		assert.Empty(t, contract.Must(s.Visible(ctx, viewer, ids))(t))
	}
	_, err := s.Inbox(ctx, auth.Viewer{}, page.Request{Size: 1})
	assert.True(t, fault.Is(err, fault.Unauthenticated))
	assert.True(t, fault.Is(s.MarkRead(ctx, auth.Viewer{}, ""), fault.Unauthenticated))
}

func TestTheInboxFailsClosed(t *testing.T) {
	s := newSite(t)
	s.like("p", "a", 1)
	s.outage = errors.New("down")
	_, err := s.Inbox(t.Context(), s.author, page.Request{Size: 1})
	require.ErrorIs(t, err, s.outage)
	_, err = s.UnreadCount(t.Context(), s.author)
	require.ErrorIs(t, err, s.outage)
}

func TestPagesAreRefilled(t *testing.T) {
	s := newSite(t)
	s.like("p", "a", 1)
	crowd(30, func(post id.ID) { s.like(post, "blocked", 1) })
	s.like("q", "a", 1)
	s.relations["blocked"] = relation.Relation{Blocking: true}

	first := s.page(s.author, 1, nil)
	second := s.page(s.author, 1, first.Info.EndCursor)
	assert.Equal(t, []id.ID{"q", "p"}, []id.ID{first.Nodes()[0].PostID, second.Nodes()[0].PostID})
	assert.True(t, first.Info.HasNextPage)
	assert.False(t, second.Info.HasNextPage)
}

func TestWorkIsBounded(t *testing.T) {
	s := newSite(t)
	crowd(1005, func(post id.ID) { s.like(post, "a", 1) })
	crowd(1005, func(actor id.ID) { s.like("p", actor, 1) })
	assert.Equal(t, 1000, s.page(s.author, 1, nil).Nodes()[0].ActorCount())
	assert.Equal(t, 1000, contract.Must(s.UnreadCount(t.Context(), s.author))(t))

	calls := func(size int) int64 {
		s.calls.Store(0)
		require.Len(t, s.page(s.author, size, nil).Items, size)
		return s.calls.Load()
	}
	assert.Equal(t, calls(5), calls(100))
}
