package dataset

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/backup"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/mongodb"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
	feedmongo "tidings/subgraphs/feed/mongo"
	feedsqlite "tidings/subgraphs/feed/sqlite"
	mediamongo "tidings/subgraphs/media/mongo"
	mediasqlite "tidings/subgraphs/media/sqlite"
	"tidings/subgraphs/social"
	"tidings/subgraphs/social/neo4j"
	socialsqlite "tidings/subgraphs/social/sqlite"
	usermongo "tidings/subgraphs/users/mongo"
	usersqlite "tidings/subgraphs/users/sqlite"
)

// stores are those of a site that a community fills.
type stores struct {
	users, media backup.Store
	social       interface {
		social.Store
		backup.Store
	}
	feed interface {
		feed.Store
		backup.Store
	}
	// documents is nil if the stores are embedded.
	documents *mongo.Database
	// So many batches of so many records are loaded at once.
	atOnce, batch int
	closers       []func() error
}

func openStores(t testing.TB, cfg config.Config) *stores {
	if !cfg.Stores.Embedded() {
		cfg.Mongo.URI += bulkOptions
		client := contract.Must(mongo.Connect(options.Client().ApplyURI(cfg.Mongo.URI)))(t)
		db, graph := contract.Must(mongodb.Open(cfg.Mongo, cfg.Site, nil))(t), contract.Must(neo4j.Open(cfg.Neo4j, cfg.Site, nil))(t)
		return &stores{
			users: usermongo.New(db), social: graph, media: mediamongo.New(db), feed: feedmongo.New(db), documents: client.Database(cfg.Site), atOnce: 4, batch: 2000,
			closers: []func() error{db.Close, graph.Close, func() error { return client.Disconnect(t.Context()) }},
		}
	}
	s, ctx := &stores{atOnce: 1, batch: 5000}, t.Context()
	file := func(name string) (context.Context, *sqlitedb.DB) {
		db := contract.Must(sqlitedb.Open(ctx, filepath.Join(cfg.Data, name), sqlitedb.Options{}))(t)
		s.closers = append(s.closers, db.Close)
		contract.Must(db.Exec(ctx, "PRAGMA cache_size = -500000"))(t) // In KB: a batch's pages fit, and are written once.
		return ctx, db
	}
	s.users, s.social = contract.Must(usersqlite.Open(file("users.db")))(t), contract.Must(socialsqlite.Open(file("social.db")))(t)
	s.media, s.feed = contract.Must(mediasqlite.Open(file("media.db")))(t), contract.Must(feedsqlite.Open(file("feed.db")))(t)
	return s
}

func (s *stores) close(t testing.TB) {
	for _, closer := range s.closers {
		assert.NoError(t, closer())
	}
}

// loader returns the function with which a restore gives a store the records of a kind.
func loader[R any](store backup.Store, kind backup.Kind[R]) func(context.Context, []R) error {
	for _, table := range store.Backup().Tables {
		if table, ok := table.(backup.Table[R]); ok && table.Kind == kind {
			return table.Load
		}
	}
	panic("the store does not keep " + kind)
}
