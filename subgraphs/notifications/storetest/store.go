// Package storetest owns the contract that every back end of the notifications subgraph passes.
package storetest

import (
	"fmt"
	"slices"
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
	"tidings/subgraphs/notifications"
)

const recipient id.ID = "usr_author"

// RunStore checks the contract of notifications.Store.
func RunStore(t *testing.T, open func(*testing.T) notifications.Store) {
	contract.Run(t, open, contract.Checks[notifications.Store]{
		"a notification stands at its latest active act":    listed,
		"acts are read by notification, for the recipient":  read,
		"an act keeps its position and its highest version": versioned,
		"a removed post has no acts, then or later":         removed,
		"racing acts all count":                             racing,
		"a read mark only rises":                            marked,
	})
}

// like returns an act in the notification that has the same key as the post.
func like(post, actor string) notifications.Act {
	return notifications.Act{
		NotificationID: id.Of(id.Notification, post), RecipientID: recipient, ActorID: id.Of(id.User, actor),
		Kind: notifications.Like, PostID: id.Of(id.Post, post), Active: true, Version: 1,
	}
}

func at(version int64, active bool, act notifications.Act) notifications.Act {
	act.Version, act.Active = version, active
	return act
}

func record(t *testing.T, store notifications.Store, position string, act notifications.Act) notifications.Act {
	t.Helper()
	require.NoError(t, store.Record(t.Context(), []notifications.Act{act}, func() string { return position }, gained))
	act.Position = position
	return act
}

func inbox(t *testing.T, store notifications.Store) []page.Entry {
	t.Helper()
	return contract.Must(store.Inbox(t.Context(), page.Query{Owner: recipient, Limit: 100}, ""))(t)
}

func listed(t *testing.T, store notifications.Store) {
	record(t, store, "1", like("a", "x"))
	record(t, store, "2", like("b", "x"))
	record(t, store, "3", like("c", "x"))
	record(t, store, "4", like("a", "y"))
	a, b, c := page.Entry{Position: "4", ID: "ntf_a"}, page.Entry{Position: "2", ID: "ntf_b"}, page.Entry{Position: "3", ID: "ntf_c"}
	assert.Equal(t, []page.Entry{a, c, b}, inbox(t, store))
	assert.Equal(t, []page.Entry{c}, contract.Must(store.Inbox(t.Context(), page.Query{Owner: recipient, After: "4", Limit: 1}, ""))(t))
	assert.Equal(t, []page.Entry{a, c}, contract.Must(store.Inbox(t.Context(), page.Query{Owner: recipient, Limit: 9}, "2"))(t))
	assert.Empty(t, contract.Must(store.Inbox(t.Context(), page.Query{Owner: "usr_x", Limit: 9}, ""))(t))

	record(t, store, "5", at(2, false, like("a", "y")))
	record(t, store, "6", at(2, false, like("c", "x")))
	assert.Equal(t, []page.Entry{b, {Position: "1", ID: "ntf_a"}}, inbox(t, store))
}

func read(t *testing.T, store notifications.Store) {
	ctx, ids := t.Context(), []id.ID{"ntf_a", "ntf_b", "ntf_none"}
	other := record(t, store, "1", like("b", "x"))
	record(t, store, "2", like("a", "x"))
	second, third := record(t, store, "3", like("a", "z")), record(t, store, "4", like("a", "y"))
	record(t, store, "5", at(2, false, like("a", "w")))

	assert.Equal(t, map[id.ID][]notifications.Act{"ntf_a": {third, second}, "ntf_b": {other}}, contract.Must(store.Acts(ctx, recipient, ids, "", 2))(t))
	assert.Equal(t, map[id.ID][]notifications.Act{"ntf_a": {third}}, contract.Must(store.Acts(ctx, recipient, ids, "3", 9))(t))
	assert.Empty(t, contract.Must(store.Acts(ctx, "usr_x", ids, "", 9))(t))
	assert.Empty(t, contract.Must(store.Acts(ctx, recipient, nil, "", 9))(t))
}

func versioned(t *testing.T, store notifications.Store) {
	act := like("a", "x")
	record(t, store, "1", at(2, false, act))
	record(t, store, "2", at(1, true, act))
	assert.Empty(t, inbox(t, store))

	record(t, store, "3", at(3, true, act))
	record(t, store, "4", at(3, true, act))
	record(t, store, "5", at(2, false, act))
	assert.Equal(t, []page.Entry{{Position: "1", ID: "ntf_a"}}, inbox(t, store))
}

func removed(t *testing.T, store notifications.Store) {
	follow := like("f", "x")
	follow.Kind, follow.PostID = notifications.Follow, ""
	record(t, store, "1", follow)
	record(t, store, "2", like("a", "x"))
	record(t, store, "3", like("c", "x"))
	for _, post := range []id.ID{"pst_a", "pst_a", "pst_b"} {
		require.NoError(t, store.RemovePost(t.Context(), post))
	}
	record(t, store, "4", like("a", "y"))
	record(t, store, "5", like("b", "y"))
	assert.Equal(t, []page.Entry{{Position: "3", ID: "ntf_c"}, {Position: "1", ID: "ntf_f"}}, inbox(t, store))
	assert.Empty(t, contract.Must(store.Acts(t.Context(), recipient, []id.ID{"ntf_a", "ntf_b"}, "", 9))(t))
}

func racing(t *testing.T, store notifications.Store) {
	ids := id.NewSource(time.Now)
	var writers sync.WaitGroup
	for i := range 20 {
		act := like("a", fmt.Sprint(i))
		for _, version := range []notifications.Act{act, act, at(2, i%2 == 0, act)} {
			writers.Go(func() { assert.NoError(t, store.Record(t.Context(), []notifications.Act{version}, ids.Key, gained)) })
		}
	}
	writers.Wait()
	acts := contract.Must(store.Acts(t.Context(), recipient, []id.ID{"ntf_a"}, "", 100))(t)["ntf_a"]
	require.Len(t, acts, 10)
	assert.Equal(t, []page.Entry{{Position: acts[0].Position, ID: "ntf_a"}}, inbox(t, store))
	caused := eventstest.Drain(t, store.(events.Outbox))
	for _, act := range acts {
		assert.True(t, slices.ContainsFunc(caused, func(e events.Event) bool { return slices.Contains(e.Accounts(), act.ActorID) }))
	}
}

func marked(t *testing.T, store notifications.Store) {
	for _, position := range []string{"1", "3", "2"} {
		require.NoError(t, store.MarkRead(t.Context(), recipient, position))
	}
	assert.Equal(t, "3", contract.Must(store.ReadMark(t.Context(), recipient))(t))
	assert.Empty(t, contract.Must(store.ReadMark(t.Context(), "usr_x"))(t))
}
