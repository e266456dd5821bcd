// Package sqlite owns the embedded storage of the graph.
package sqlite

import (
	"cmp"
	"context"
	"embed"

	"tidings/internal/events"
	outbox "tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

//go:embed migrations
var migrations embed.FS

// Store implements social.Store.
type Store struct {
	*outbox.Outbox
	db *sqlitedb.DB
}

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	box, err := outbox.OpenOutbox(ctx, db)
	if err != nil {
		return nil, err
	}
	return &Store{Outbox: box, db: db}, db.Migrate(ctx, "social", migrations, "migrations")
}

// These take an edge's ends as ?1 and ?2, and its position as ?3.
const (
	blockBetween = "SELECT 1 FROM blocks WHERE from_id = ?1 AND to_id = ?2 OR from_id = ?2 AND to_id = ?1"
	addFollow    = "INSERT INTO follows VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING"
	removeFollow = "DELETE FROM follows WHERE from_id = ?1 AND to_id = ?2"
	addBlock     = "INSERT INTO blocks VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING"
	removeBlock  = "DELETE FROM blocks WHERE from_id = ?1 AND to_id = ?2"
)

// change runs a statement whose first argument is the account that it changes, and records the event if it did anything.
func (s *Store) change(tx *sqlitedb.Tx, event events.Event, statement string, from id.ID, rest ...any) error {
	changed, err := tx.Exec(statement, append([]any{from}, rest...)...)
	if changed == 0 {
		return err
	}
	version, _, err := sqlitedb.One(context.Background(), tx, sqlitedb.Single[int64], "SELECT version FROM accounts WHERE id = ?", from)
	if err != nil {
		return err
	}
	return s.Record(tx, event.At(version))
}

// Follow implements social.Store.
func (s *Store) Follow(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.addUnlessBlocked(ctx, addFollow, edge, event)
}

func (s *Store) addUnlessBlocked(ctx context.Context, statement string, edge social.Edge, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, blocked, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], blockBetween, edge.From, edge.To); blocked || err != nil {
			return cmp.Or(err, social.ErrBlocked)
		}
		return s.change(tx, event, statement, edge.From, edge.To, edge.Position)
	})
}

// Unfollow implements social.Store.
func (s *Store) Unfollow(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error { return s.change(tx, event, removeFollow, edge.From, edge.To) })
}

// Block implements social.Store.
func (s *Store) Block(ctx context.Context, edge social.Edge, caused social.BlockEvents) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if err := s.change(tx, caused.Blocked, addBlock, edge.From, edge.To, edge.Position); err != nil {
			return err
		}
		if err := s.change(tx, caused.FollowEnded, removeFollow, edge.From, edge.To); err != nil {
			return err
		}
		return s.change(tx, caused.FollowerEnded, removeFollow, edge.To, edge.From)
	})
}

// Unblock implements social.Store.
func (s *Store) Unblock(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error { return s.change(tx, event, removeBlock, edge.From, edge.To) })
}

// Import implements social.Store.
func (s *Store) Import(ctx context.Context, edges []social.Edge) (int, error) {
	var added int64
	err := s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		added, err = tx.Bulk(`
			WITH edges AS MATERIALIZED (SELECT value ->> 'From' AS a, value ->> 'To' AS b, value ->> 'Position' AS position FROM json_each(?))
			INSERT INTO follows SELECT a, b, position FROM edges
			WHERE NOT EXISTS (SELECT 1 FROM blocks WHERE from_id = a AND to_id = b)
				AND NOT EXISTS (SELECT 1 FROM blocks WHERE from_id = b AND to_id = a)
			ON CONFLICT DO NOTHING`, sqlitedb.JSON(&edges))
		return err
	})
	return int(added), err
}
