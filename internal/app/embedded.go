package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"tidings/internal/blob/files"
	"tidings/internal/bus"
	"tidings/internal/cache"
	"tidings/internal/config"
	eventsqlite "tidings/internal/events/sqlite"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed/memory"
	feedsqlite "tidings/subgraphs/feed/sqlite"
	mediasqlite "tidings/subgraphs/media/sqlite"
	deliverysqlite "tidings/subgraphs/notifications/delivery/sqlite"
	notificationsqlite "tidings/subgraphs/notifications/sqlite"
	searchsqlite "tidings/subgraphs/search/sqlite"
	socialsqlite "tidings/subgraphs/social/sqlite"
	personalsqlite "tidings/subgraphs/users/personal/sqlite"
	resumesqlite "tidings/subgraphs/users/resume/sqlite"
	usersqlite "tidings/subgraphs/users/sqlite"
)

var errFolderInUse = errors.New("another Tidings process is using the data folder")

// openEmbedded opens the stores that the settings leave in the process or its data folder.
func (s *stores) openEmbedded(ctx context.Context, cfg config.Config, options Options) (err error) {
	chosen := cfg.Stores
	if !chosen.Embedded() {
		return nil
	}
	if err := s.lock(cfg.Data); err != nil {
		return err
	}
	for _, file := range []struct {
		name    string
		backend config.Backend
		open    func(*sqlitedb.DB) error
	}{
		{"users", chosen.Users, func(db *sqlitedb.DB) error {
			store, err := usersqlite.Open(ctx, db)
			s.users, s.sessions, s.partners, s.usage = store, store, store, store
			if err != nil {
				return err
			}
			if s.resume, err = resumesqlite.Open(ctx, db); err != nil {
				return err
			}
			s.erasures, err = personalsqlite.Open(ctx, db)
			return errors.Join(err, s.moderation.openSQLite(ctx, db), s.oauth.openSQLite(ctx, db))
		}},
		{"feed", chosen.Feed, func(db *sqlitedb.DB) error {
			store, err := feedsqlite.Open(ctx, db)
			s.feed, s.changes = store, store
			return err
		}},
		{"social", chosen.Social, func(db *sqlitedb.DB) (err error) { s.social, err = socialsqlite.Open(ctx, db); return err }},
		{"media", chosen.Media, func(db *sqlitedb.DB) (err error) {
			s.uploads = mediasqlite.NewUploads(db)
			s.media, err = mediasqlite.Open(ctx, db)
			return err
		}},
		{"search", chosen.Search, func(db *sqlitedb.DB) (err error) { s.search, err = searchsqlite.Open(ctx, db); return err }},
		{"notifications", chosen.Notifications, func(db *sqlitedb.DB) (err error) {
			if s.deliveries, err = deliverysqlite.Open(ctx, db); err != nil {
				return err
			}
			s.notifications, err = notificationsqlite.Open(ctx, db)
			return err
		}},
		{"queue", chosen.Queue, func(db *sqlitedb.DB) (err error) {
			s.queue, err = eventsqlite.OpenQueue(ctx, db, options.Now)
			return err
		}},
	} {
		if file.backend != config.SQLite {
			continue
		}
		db, err := sqlitedb.Open(ctx, filepath.Join(cfg.Data, file.name+".db"), sqlitedb.Options{Observer: options.observer(file.name + ".db")})
		if err != nil {
			return err
		}
		s.track(file.name+".db", db)
		s.files = append(s.files, db)
		if err := file.open(db); err != nil {
			return err
		}
	}
	if chosen.Timelines == config.Memory {
		s.timelines = memory.NewTimelines(cfg.Feed.TimelineLength, cfg.Feed.TimelineIdle)
	}
	if chosen.Cache == config.Memory {
		s.cache, s.bus = cache.NewLocal(), bus.NewLocal()
		s.closers = append(s.closers, s.cache.Close)
	}
	if chosen.Blobs == config.Files {
		s.blobs, err = files.Open(filepath.Join(cfg.Data, "blobs"))
	}
	return err
}

// eachFile does some upkeep on every SQLite file.
func (s *stores) eachFile(ctx context.Context, upkeep func(*sqlitedb.DB, context.Context) error) (err error) {
	for _, db := range s.files {
		err = errors.Join(err, upkeep(db, ctx))
	}
	return err
}

// lock makes this the one process that has the data folder.
func (s *stores) lock(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("%w %s", errFolderInUse, dir)
	}
	s.closers = append(s.closers, lock.Close)
	return nil
}
