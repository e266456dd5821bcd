package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"tidings/internal/blob"
	"tidings/internal/blob/files"
	"tidings/internal/bus"
	"tidings/internal/config"
	"tidings/internal/events"
	eventsqlite "tidings/internal/events/sqlite"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/memory"
	feedsqlite "tidings/subgraphs/feed/sqlite"
	"tidings/subgraphs/media"
	mediasqlite "tidings/subgraphs/media/sqlite"
	"tidings/subgraphs/notifications"
	notificationsqlite "tidings/subgraphs/notifications/sqlite"
	"tidings/subgraphs/search"
	searchsqlite "tidings/subgraphs/search/sqlite"
	"tidings/subgraphs/social"
	socialsqlite "tidings/subgraphs/social/sqlite"
	"tidings/subgraphs/users"
	usersqlite "tidings/subgraphs/users/sqlite"
)

var errFolderInUse = errors.New("another Tidings process is using the data folder")

// stores is the back end behind each interface.
type stores struct {
	users         users.Store
	sessions      users.SessionStore
	social        social.Store
	media         media.Store
	blobs         blob.Store
	feed          feed.Store
	changes       feed.Log
	timelines     feed.Timelines
	search        search.Index
	notifications notifications.Store
	queue         events.Queue
	bus           bus.Bus

	outboxes []events.Outbox
	checks   map[string]func(context.Context) error // For /readyz, by the dependency's name.
	closers  []func() error
}

func (s *stores) open(ctx context.Context, cfg config.Config, options Options) error {
	lock := flock.New(filepath.Join(cfg.Data, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("%w %s", errFolderInUse, cfg.Data)
	}
	s.closers, s.checks = append(s.closers, lock.Close), map[string]func(context.Context) error{}

	folder := &embedded{stores: s, dir: cfg.Data, options: options}
	accounts := openFile(ctx, folder, "users", usersqlite.Open)
	posts := openFile(ctx, folder, "feed", feedsqlite.Open)
	s.users, s.sessions, s.feed, s.changes = accounts, accounts, posts, posts
	s.social = openFile(ctx, folder, "social", socialsqlite.Open)
	s.media = openFile(ctx, folder, "media", mediasqlite.Open)
	s.search = openFile(ctx, folder, "search", searchsqlite.Open)
	s.notifications = openFile(ctx, folder, "notifications", notificationsqlite.Open)
	s.queue = openFile(ctx, folder, "queue", func(ctx context.Context, db *sqlitedb.DB) (*eventsqlite.Queue, error) {
		return eventsqlite.OpenQueue(ctx, db, options.Now)
	})
	s.timelines = memory.NewTimelines(cfg.Feed.TimelineLength, cfg.Feed.TimelineIdle)
	s.bus = bus.NewLocal()
	if folder.err == nil {
		s.blobs, folder.err = files.Open(filepath.Join(cfg.Data, "blobs"))
	}
	return folder.err
}

func (s *stores) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// embedded opens the SQLite files of a data folder, and keeps the first error.
type embedded struct {
	stores  *stores
	dir     string
	options Options
	err     error
}

func openFile[S any](ctx context.Context, e *embedded, name string, open func(context.Context, *sqlitedb.DB) (S, error)) (store S) {
	if e.err != nil {
		return store
	}
	var options sqlitedb.Options
	if e.options.OnStoreCall != nil {
		options.OnCall = func(ctx context.Context) { e.options.OnStoreCall(ctx, name) }
	}
	var db *sqlitedb.DB
	if db, e.err = sqlitedb.Open(ctx, filepath.Join(e.dir, name+".db"), options); e.err != nil {
		return store
	}
	e.stores.closers, e.stores.checks[name] = append(e.stores.closers, db.Close), db.Ping
	store, e.err = open(ctx, db)
	if outbox, ok := any(store).(events.Outbox); ok {
		e.stores.outboxes = append(e.stores.outboxes, outbox)
	}
	return store
}
