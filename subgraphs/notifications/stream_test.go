package notifications_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/relation"
	"tidings/subgraphs/notifications"
)

// listener is a stream of the author's. Its test runs on the clock of synctest.
type listener struct {
	t      *testing.T
	events <-chan *notifications.Event
	cursor string
	drop   context.CancelFunc
}

func (s *site) listen(after string) *listener {
	ctx, drop := context.WithCancel(s.t.Context())
	s.t.Cleanup(synctest.Wait) // For the last renewal, before the store closes.
	return &listener{t: s.t, events: contract.Must(s.Subscribe(ctx, s.author, &after))(s.t), drop: drop}
}

func (s *site) liveCursor(viewer auth.Viewer) string {
	return contract.Must(s.LiveCursor(s.t.Context(), viewer))(s.t)
}

// expect checks all that arrives in the next two seconds. Each line ends with the unread count.
func (l *listener) expect(want ...string) {
	l.t.Helper()
	var got []string
	for end := time.After(2 * time.Second); ; {
		select {
		case e := <-l.events:
			words := []string{string(e.Kind)}
			if n := e.Notification; n != nil {
				words = append(words, fmt.Sprint(n.Kind, " ", n.PostID, " ", n.ActorIDs))
			}
			got, l.cursor = append(got, fmt.Sprint(strings.Join(words, " "), " ", e.UnreadCount)), e.Cursor()
		case <-end:
			assert.Equal(l.t, want, got)
			synctest.Wait()
			return
		}
	}
}

func streaming(t *testing.T, scenario func(*testing.T, *site, *listener)) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		stream := s.listen("")
		synctest.Wait()
		scenario(t, s, stream)
	})
}

func TestAStreamReplaysWhatWasMissedAndMergesIt(t *testing.T) {
	streaming(t, func(_ *testing.T, s *site, stream *listener) {
		s.like("p", "usr_a", 1)
		stream.expect("CHANGED LIKE p [usr_a] 1")
		stream.drop()

		for version := range int64(21) {
			s.like("q", "usr_a", version+1)
		}
		s.markRead("")
		s.like("q", "b", 1)
		s.like("p", "usr_a", 2)
		s.listen(stream.cursor).expect("READ 1", "CHANGED LIKE q [b usr_a] 1", "REMOVED 1")
	})
}

func TestACursorThatCannotBeReplayedGetsAGap(t *testing.T) {
	streaming(t, func(t *testing.T, s *site, stream *listener) {
		stream.drop()
		start := s.liveCursor(s.author)
		crowd(6, func(post id.ID) { s.like(post, "usr_a", 1) })
		for _, cursor := range []string{start, s.liveCursor(auth.Viewer{UserID: "usr_a"}), newSite(t).liveCursor(s.author)} {
			stream = s.listen(cursor)
			stream.expect("GAP 6")
		}
		gap := stream.cursor
		s.like("p", "usr_a", 1)
		stream.expect("CHANGED LIKE p [usr_a] 7")

		time.Sleep(2 * time.Hour)
		require.NoError(t, s.Sweep(t.Context()))
		s.listen(gap).expect("GAP 7")
		s.listen(stream.cursor).expect()

		_, err := s.Subscribe(t.Context(), s.author, s.page(s.author, 1, nil).Info.StartCursor)
		assert.True(t, fault.Is(err, fault.BadUserInput))
	})
}

func TestAStreamTellsNothingOfWhatIsHidden(t *testing.T) {
	streaming(t, func(_ *testing.T, s *site, stream *listener) {
		s.hidden["secret"], s.relations["muted"] = true, relation.Relation{Muting: true}
		s.deliver(1, events.PostChanged{PostID: "secret", AuthorID: "usr_a", ReplyToAuthorID: "author"})
		s.like("p", "muted", 1)
		s.like("p", "muted", 2)
		s.review(events.FollowChanged{FollowerID: "author", FolloweeID: "usr_a"})
		s.review(events.InterestsChanged{UserID: "author", SubjectID: "usr_a"})
		s.relations["usr_a"] = relation.Relation{BlockedBy: true}
		s.review(events.BlockChanged{BlockerID: "usr_a", BlockedID: "author", Active: true})
		s.deliver(2, events.PostChanged{PostID: "secret", AuthorID: "usr_a", Deleted: true})
		stream.expect()
	})
}

func TestAStreamFollowsWhatHidesAnAct(t *testing.T) {
	streaming(t, func(_ *testing.T, s *site, stream *listener) {
		s.deliver(1, events.PostChanged{PostID: "reply", AuthorID: "usr_a", ReplyToAuthorID: "author"})
		stream.expect("CHANGED REPLY reply [usr_a] 1")
		for _, cause := range []struct {
			event    events.Payload
			relation relation.Relation
			hidden   bool
		}{
			{event: events.BlockChanged{BlockerID: "author", BlockedID: "usr_a"}, relation: relation.Relation{Blocking: true}},
			{event: events.BlockChanged{BlockerID: "usr_a", BlockedID: "author"}, relation: relation.Relation{BlockedBy: true}},
			{event: events.InterestsChanged{UserID: "author", SubjectID: "usr_a"}, relation: relation.Relation{Muting: true}},
			{event: events.UserChanged{UserID: "usr_a"}, relation: relation.Relation{Absent: true}},
			{event: events.FollowChanged{FollowerID: "author", FolloweeID: "usr_a"}, hidden: true},
			{event: events.PostModerated{PostID: "reply", AuthorID: "usr_a"}, hidden: true},
		} {
			s.relations["usr_a"], s.hidden["reply"] = cause.relation, cause.hidden
			s.review(cause.event)
			stream.expect("REMOVED 0")
			s.relations["usr_a"], s.hidden["reply"] = relation.Relation{}, false
			s.review(cause.event)
			stream.expect("CHANGED REPLY reply [usr_a] 1")
		}
	})
}

func TestAStreamWaitsOutAnOutage(t *testing.T) {
	streaming(t, func(_ *testing.T, s *site, stream *listener) {
		start := s.liveCursor(s.author)
		stream.drop()
		s.like("p", "usr_a", 1)
		s.outage = errors.New("down")
		stream = s.listen(start)
		stream.expect()
		s.outage = nil
		stream.expect("CHANGED LIKE p [usr_a] 1")
	})
}

func TestAFrugalDeviceGetsMoreLikesLaterAndAReplyAtOnce(t *testing.T) {
	streaming(t, func(_ *testing.T, s *site, stream *listener) {
		s.device.SaveData = new(true)
		s.like("p", "usr_a", 1)
		stream.expect("CHANGED LIKE p [usr_a] 1")
		s.like("p", "b", 1)
		stream.expect()
		s.like("p", "c", 1)
		time.Sleep(live.FrugalPace - 3*time.Second)
		stream.expect("CHANGED LIKE p [c b usr_a] 1")

		s.deliver(1, events.PostChanged{PostID: "reply", AuthorID: "usr_a", ReplyToAuthorID: "author"})
		stream.expect("CHANGED REPLY reply [usr_a] 2")
	})
}

func TestAKindThatIsSwitchedOffIsInNoListCountOrStream(t *testing.T) {
	streaming(t, func(t *testing.T, s *site, stream *listener) {
		set := func(change notifications.PreferenceChange) notifications.Preference {
			change.Kind = notifications.Like
			return *contract.Must(s.SetPreference(t.Context(), s.author, change))(t)
		}
		assert.Equal(t, notifications.Preference{Kind: notifications.Like, Push: true}, set(notifications.PreferenceChange{Inbox: new(false)}))
		stream.expect("GAP 0")
		set(notifications.PreferenceChange{Push: new(false)})
		s.like("p", "usr_a", 1)
		stream.expect()
		s.expect("author")

		assert.Equal(t, notifications.Preference{Kind: notifications.Like, Inbox: true}, set(notifications.PreferenceChange{Inbox: new(true)}))
		stream.expect("GAP 1")
		s.expect("author", "LIKE p [usr_a] unread")
	})
}

func TestASessionListensUntilItsLastStreamEnds(t *testing.T) {
	streaming(t, func(t *testing.T, s *site, first *listener) {
		listening := func() map[id.ID]bool {
			synctest.Wait()
			return contract.Must(s.Listening(t.Context(), []id.ID{"phone", "laptop"}))(t)
		}
		second := s.listen("")
		first.drop()
		time.Sleep(10 * time.Minute)
		assert.Equal(t, map[id.ID]bool{"phone": true}, listening())

		s.later.Store(int64(time.Hour))
		assert.Empty(t, listening(), "a lease that was not renewed has lapsed")
		require.NoError(t, s.Sweep(t.Context()))
		time.Sleep(11 * time.Second)
		assert.Equal(t, map[id.ID]bool{"phone": true}, listening())

		second.drop()
		assert.Empty(t, listening())
	})
}
