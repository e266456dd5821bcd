package storetest

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/subgraphs/notifications"
)

// RunStreams checks the parts of a notifications.Store that streams and push rely on. The checks take
// turns on one store.
func RunStreams(t *testing.T, store notifications.Store) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, notifications.Store)
	}{
		{"a new act causes one event, and a returning one none", told},
		{"acts are found by actor, and keep what was judged", reviewed},
		{"the log keeps the latest change of each subject", logged},
		{"a reader of the log misses nothing of racing writers", followed},
		{"a trimmed log says so", trimmed},
		{"a preference changes in parts", preferred},
		{"a session listens while a lease covers it", leased},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, store) })
		for more := true; more; {
			more = contract.Must(store.EraseAccount(t.Context(), recipient, 100))(t)
		}
	}
}

func gained(a notifications.Act) events.Event {
	return events.New(id.NewSource(time.Now), events.Notified{RecipientID: a.RecipientID, NotificationID: a.NotificationID, ActorID: a.ActorID})
}

func told(t *testing.T, store notifications.Store) {
	act := like("a", "x")
	require.NoError(t, store.RemovePost(t.Context(), "pst_removed"))
	for i, version := range []notifications.Act{act, act, at(2, false, act), at(3, true, act), at(2, false, like("a", "y")), like("a", "y"), like("removed", "x")} {
		record(t, store, fmt.Sprint(i), version)
	}
	caused := eventstest.Drain(t, store.(events.Outbox))
	require.Len(t, caused, 1)
	assert.Equal(t, gained(act).Data, caused[0].Data)
}

func reviewed(t *testing.T, store notifications.Store) {
	ctx, elsewhere := t.Context(), like("c", "x")
	elsewhere.RecipientID = recipient + "2"
	a, b, c := record(t, store, "1", like("a", "x")), record(t, store, "2", at(2, false, like("b", "x"))), record(t, store, "3", elsewhere)
	record(t, store, "4", like("a", "y"))
	by := func(recipient id.ID, after notifications.Act, limit int) []notifications.Act {
		return contract.Must(store.ActsBy(ctx, "usr_x", recipient, after, limit))(t)
	}
	assert.Equal(t, []notifications.Act{a, b}, by("", notifications.Act{}, 2))
	assert.Equal(t, []notifications.Act{c}, by("", b, 2))
	assert.Equal(t, []notifications.Act{b}, by(recipient, a, 9))
	assert.Equal(t, []notifications.Act{c}, by(c.RecipientID, notifications.Act{}, 9))

	stale := at(1, true, b)
	a.Hidden, stale.Hidden = true, true
	require.NoError(t, store.SetHidden(ctx, []notifications.Act{a, stale}))
	assert.Equal(t, []notifications.Act{a, b}, by(recipient, notifications.Act{}, 9))
	record(t, store, "5", at(2, true, like("a", "x")))
	a.Version, a.Hidden = 2, false
	assert.Equal(t, []notifications.Act{a}, contract.Must(store.ActsAbout(ctx, "pst_a", "usr_x"))(t))

	secret := like("secret", "x")
	secret.Hidden = true
	for version := range int64(2) {
		stored := record(t, store, "6", at(version+1, true, secret))
		assert.Equal(t, []notifications.Act{stored}, contract.Must(store.ActsAbout(ctx, "pst_secret", "usr_x"))(t))
	}
}

func log(t *testing.T, store notifications.Store, at time.Time, subjects ...id.ID) {
	changes := make([]notifications.Change, len(subjects))
	for i, subject := range subjects {
		changes[i] = change(0, subject)
	}
	assert.NoError(t, store.Append(t.Context(), recipient, at, changes))
}

func change(sequence int64, subject id.ID) notifications.Change {
	return notifications.Change{Sequence: sequence, Subject: subject, Kind: notifications.Like}
}

func logged(t *testing.T, store notifications.Store) {
	ctx := t.Context()
	empty := contract.Must(store.Head(ctx, recipient))(t)
	require.NotEmpty(t, empty.Epoch)
	log(t, store, time.Now(), "a", "b", "c")
	log(t, store, time.Now(), "a")

	assert.Equal(t, live.Mark{Epoch: empty.Epoch, Sequence: 4}, contract.Must(store.Head(ctx, recipient))(t))
	assert.Equal(t, []notifications.Change{change(2, "b"), change(3, "c"), change(4, "a")}, contract.Must(store.Changes(ctx, recipient, 0, 9))(t))
	assert.Equal(t, []notifications.Change{change(3, "c")}, contract.Must(store.Changes(ctx, recipient, 2, 1))(t))
	assert.Equal(t, empty, contract.Must(store.Head(ctx, "usr_x"))(t))
	assert.Empty(t, contract.Must(store.Changes(ctx, "usr_x", 0, 9))(t))
}

func followed(t *testing.T, store notifications.Store) {
	const writers, each = 8, 5
	var writing sync.WaitGroup
	for w := range writers {
		writing.Go(func() {
			for i := range each {
				log(t, store, time.Now(), id.ID(fmt.Sprint(w, "-", i)), "hot")
			}
		})
	}
	seen := map[id.ID]bool{}
	for mark := int64(0); mark < 2*writers*each && !t.Failed(); {
		head := contract.Must(store.Head(t.Context(), recipient))(t)
		for _, c := range contract.Must(store.Changes(t.Context(), recipient, mark, 100))(t) {
			seen[c.Subject] = true
		}
		mark = head.Sequence
	}
	writing.Wait()
	assert.Len(t, seen, writers*each+1)
}

func trimmed(t *testing.T, store notifications.Store) {
	ctx, now := t.Context(), time.Now()
	log(t, store, now.Add(-time.Hour), "a", "b", "c")
	log(t, store, now, "c")
	require.NoError(t, store.Trim(ctx, now.Add(-time.Minute)))

	_, err := store.Changes(ctx, recipient, 1, 9)
	require.ErrorIs(t, err, live.ErrTrimmed)
	assert.Equal(t, []notifications.Change{change(4, "c")}, contract.Must(store.Changes(ctx, recipient, 2, 9))(t))

	require.NoError(t, store.Trim(ctx, now.Add(time.Minute)))
	assert.EqualValues(t, 4, contract.Must(store.Head(ctx, recipient))(t).Sequence)
	assert.Empty(t, contract.Must(store.Changes(ctx, recipient, 4, 9))(t))
}

func preferred(t *testing.T, store notifications.Store) {
	for _, change := range []notifications.PreferenceChange{
		{Kind: notifications.Like, Inbox: new(false)}, {Kind: notifications.Like, Push: new(false)}, {Kind: notifications.Like},
		{Kind: notifications.Like, Inbox: new(true)}, {Kind: notifications.Reply, Inbox: new(false)},
	} {
		require.NoError(t, store.SetPreference(t.Context(), recipient, change))
	}
	assert.ElementsMatch(t, []notifications.Preference{{Kind: notifications.Like, Inbox: true}, {Kind: notifications.Reply, Push: true}},
		contract.Must(store.Preferences(t.Context(), recipient))(t))
	assert.Empty(t, contract.Must(store.Preferences(t.Context(), "usr_x"))(t))
}

func leased(t *testing.T, store notifications.Store) {
	ctx, now := t.Context(), time.Now()
	at := func(minutes time.Duration) time.Time { return now.Add(minutes * time.Minute) }
	listening := func(minutes time.Duration) []id.ID {
		return contract.Must(store.Listening(ctx, []id.ID{"a", "b", "c", "d"}, at(minutes)))(t)
	}
	require.NoError(t, store.Renew(ctx, notifications.Lease{ID: "killed", Until: at(1)}, []id.ID{"a", "b", "unasked"}, nil))
	require.NoError(t, store.Renew(ctx, notifications.Lease{ID: "kept", Until: at(1)}, []id.ID{"b", "c"}, nil))
	require.NoError(t, store.Renew(ctx, notifications.Lease{ID: "kept", Until: at(5)}, []id.ID{"c"}, []id.ID{"b"}))

	assert.ElementsMatch(t, []id.ID{"a", "b", "c"}, listening(0))
	assert.Equal(t, []id.ID{"c"}, listening(2))
	require.NoError(t, store.DropLeases(ctx, at(2)))
	assert.Equal(t, []id.ID{"c"}, listening(0))
}
