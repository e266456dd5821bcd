package sqlite

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// These take an edge as addFollow does. A trigger removes the request that a follow replaces.
const (
	addRequest = `INSERT INTO requests SELECT ?1, ?2, ?3
		WHERE NOT EXISTS (SELECT 1 FROM follows WHERE from_id = ?1 AND to_id = ?2) ON CONFLICT DO NOTHING`
	removeRequest = "DELETE FROM requests WHERE from_id = ?1 AND to_id = ?2"
	acceptRequest = "INSERT INTO follows SELECT ?1, ?2, ?3 WHERE EXISTS (SELECT 1 FROM requests WHERE from_id = ?1 AND to_id = ?2)"
)

// Request implements social.RequestStore.
func (s *Store) Request(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.addUnlessBlocked(ctx, addRequest, edge, event)
}

// DropRequest implements social.RequestStore.
func (s *Store) DropRequest(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error { return s.change(tx, event, removeRequest, edge.From, edge.To) })
}

// Accept implements social.RequestStore.
func (s *Store) Accept(ctx context.Context, requests []social.Acceptance) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, r := range requests {
			if err := s.change(tx, r.Event, acceptRequest, r.Edge.From, r.Edge.To, r.Edge.Position); err != nil {
				return err
			}
		}
		return nil
	})
}

// Outgoing implements social.RequestStore.
func (s *Store) Outgoing(ctx context.Context, account id.ID) (int, error) {
	count, _, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[int],
		"SELECT following + (SELECT count(*) FROM requests WHERE from_id = ?1) FROM accounts WHERE id = ?1", account)
	return count, err
}

// Requests implements social.RequestStore.
func (s *Store) Requests(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, from_id AS id FROM requests WHERE to_id = q.owner", queries)
}

// SentRequests implements social.RequestStore.
func (s *Store) SentRequests(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, to_id AS id FROM requests WHERE from_id = q.owner", queries)
}
