package notifications_test

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/backend"
	"tidings/internal/bus"
	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/sqlite"
)

// site is a notifications service on a real store, with the other subgraphs played by maps.
type site struct {
	*notifications.Service
	others
	t      *testing.T
	ids    *id.Source
	author auth.Viewer
	calls  atomic.Int64
}

type others struct {
	hidden    map[id.ID]bool
	relations map[id.ID]relation.Relation
	outage    error
	device    device.Device
	later     atomic.Int64 // How far the clock has been put on.
}

type posts struct{ *others }

func (p posts) Visible(_ context.Context, _ auth.Viewer, ids []id.ID) (map[id.ID]bool, error) {
	visible := map[id.ID]bool{}
	for _, i := range ids {
		visible[i] = !p.hidden[i]
	}
	return visible, p.outage
}

func (o *others) Relations(context.Context, id.ID, []id.ID) (map[id.ID]relation.Relation, error) {
	return o.relations, o.outage
}

func (o *others) Device(context.Context, auth.Viewer) (device.Device, error) { return o.device, nil }

func newSite(t *testing.T) *site {
	s := &site{t: t, ids: id.NewSource(time.Now), author: auth.Viewer{UserID: "author", SessionID: "phone"}}
	s.hidden, s.relations = map[id.ID]bool{}, map[id.ID]relation.Relation{}
	options := sqlitedb.Options{Observer: backend.OnStart(func(context.Context) { s.calls.Add(1) })}
	db := contract.Must(sqlitedb.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"), options))(t)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	s.Service = notifications.New(notifications.Deps{
		Store: contract.Must(sqlite.Open(t.Context(), db))(t), Posts: posts{&s.others}, Relations: s, Devices: s, IDs: s.ids,
		Bus: bus.NewLocal(), Now: func() time.Time { return time.Now().Add(time.Duration(s.later.Load())) }, Log: slog.New(slog.DiscardHandler),
		Settings: notifications.Settings{ReplayAge: time.Hour, ReplayEvents: 5},
	})
	return s
}

func (s *site) deliver(version int64, payload events.Payload) {
	assert.NoError(s.t, s.Consumers()[0].Handle(s.t.Context(), events.New(s.ids, payload).At(version)))
}

func (s *site) review(payload events.Payload) {
	assert.NoError(s.t, s.Consumers()[1].Handle(s.t.Context(), events.New(s.ids, payload)))
}

// like delivers a like of one of the author's posts. Odd versions give it, and even ones take it back.
func (s *site) like(post, actor id.ID, version int64) {
	s.deliver(version, events.LikeChanged{PostID: post, AuthorID: "author", UserID: actor, Active: version%2 == 1})
}

// crowd calls act with n different names at once.
func crowd(n int, act func(id.ID)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { act(id.ID(fmt.Sprint("n", i))) })
	}
	all.Wait()
}

func (s *site) page(viewer auth.Viewer, size int, after *string) page.Page[*notifications.Notification] {
	s.t.Helper()
	request := contract.Must(notifications.InboxList.Request(&size, after))(s.t)
	return contract.Must(s.Inbox(s.t.Context(), viewer, request))(s.t)
}

// expect checks a whole inbox, and that the unread count agrees with it.
func (s *site) expect(recipient id.ID, want ...string) {
	s.t.Helper()
	viewer, unread := auth.Viewer{UserID: recipient}, 0
	var got []string
	for _, n := range s.page(viewer, 100, nil).Nodes() {
		line := fmt.Sprint(n.Kind, " ", n.PostID, " ", n.ActorIDs)
		if !n.Read {
			line += " unread"
			unread++
		}
		got = append(got, line)
	}
	assert.Equal(s.t, want, got)
	assert.Equal(s.t, unread, contract.Must(s.UnreadCount(s.t.Context(), viewer))(s.t))
}

func (s *site) markRead(upTo string) {
	require.NoError(s.t, s.MarkRead(s.t.Context(), s.author, upTo))
}
