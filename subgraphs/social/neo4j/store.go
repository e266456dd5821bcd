// Package neo4j owns the storage of the graph in Neo4j. Sites share one database, so every node and
// relationship carries its site, and every query takes it as $site.
package neo4j

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/backend"
	"tidings/internal/bus"
	"tidings/internal/config"
	"tidings/internal/id"
)

const (
	// callTimeout ends the wait for a server that has stopped answering.
	callTimeout = 10 * time.Second
	bulkTimeout = time.Minute
)

// Store implements social.Store and events.Outbox.
type Store struct {
	client   *client
	setup    *backend.Setup
	observer backend.Observer

	holder    string        // Names this process on the events that it is to send.
	hold      time.Duration // How long other processes leave those events alone.
	committed bus.Bell
}

// Open returns a site's store, without waiting for the server. The observer, which may be nil, is told of
// each read and each transaction.
func Open(settings config.Neo4j, site string, observer backend.Observer) (*Store, error) {
	client, err := newClient(settings, site)
	if err != nil {
		return nil, err
	}
	s := &Store{client: client, observer: observer, holder: rand.Text(), hold: 5 * time.Second, committed: bus.NewBell()}
	s.setup = backend.NewSetup(func(ctx context.Context) error { return s.setUp(ctx, schema()) })
	return s, nil
}

// Ping checks that the server answers and has the schema.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.query(ctx, "RETURN 1", nil)
	return err
}

// Close closes the connections.
func (s *Store) Close() error { return s.client.close() }

// Drop removes all of the site's data.
func (s *Store) Drop(ctx context.Context) error {
	for _, match := range []string{
		"MATCH (a:Account {site: $site})-[:HAS_TERM]->(n) WHERE a.id IS NOT NULL",
		"MATCH (n:Account {site: $site}) WHERE n.id IS NOT NULL",
		"MATCH (n:List {site: $site}) WHERE n.id IS NOT NULL",
		"MATCH (n:Member {site: $site}) WHERE n.account IS NOT NULL AND n.list IS NOT NULL",
		"MATCH (n:Ranking {site: $site}) WHERE n.account IS NOT NULL",
		"MATCH (n:Chunk {site: $site}) WHERE n.number IS NOT NULL",
		"MATCH (n:Round {site: $site})",
		"MATCH (n:Event {site: $site}) WHERE n.id IS NOT NULL",
		"MATCH (n:Site {site: $site})",
	} {
		for more := true; more; {
			rows, err := s.client.query(ctx, bulkTimeout, match+" WITH n LIMIT 200 DETACH DELETE n RETURN count(*)", nil)
			if err != nil {
				return err
			}
			more = column[int64](rows[0], 0) > 0
		}
	}
	return nil
}

func (s *Store) query(ctx context.Context, cypher string, with params) (_ []*neo4j.Record, err error) {
	ended := s.observer.Start(ctx, "query", cypher)
	defer func() { ended(err) }()
	if err := s.setup.Ensure(ctx); err != nil {
		return nil, err
	}
	return s.client.query(ctx, callTimeout, cypher, with)
}

// bulk is query for a worker's large batch.
func (s *Store) bulk(ctx context.Context, cypher string, with params) (_ []*neo4j.Record, err error) {
	ended := s.observer.Start(ctx, "query", cypher)
	defer func() { ended(err) }()
	if err := s.setup.Ensure(ctx); err != nil {
		return nil, err
	}
	return s.client.query(ctx, bulkTimeout, cypher, with)
}

func (s *Store) transact(ctx context.Context, timeout time.Duration, work func(statement) error) (err error) {
	ended := s.observer.Start(ctx, "transaction", "")
	defer func() { ended(err) }()
	if err := s.setup.Ensure(ctx); err != nil {
		return err
	}
	return s.client.transact(ctx, timeout, work)
}

// column returns a value of a row, or the zero value for null.
func column[T bool | int64 | string | []any](row *neo4j.Record, index int) T {
	value, _ := row.Values[index].(T)
	return value
}

// byID returns what read makes of each row, by the ID in its first column.
func byID[T any](rows []*neo4j.Record, read func(*neo4j.Record) T) map[id.ID]T {
	found := make(map[id.ID]T, len(rows))
	for _, row := range rows {
		found[id.ID(column[string](row, 0))] = read(row)
	}
	return found
}
