package neo4j

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/social"
)

const (
	addRequests = eachEdge + "WHERE NOT " + requested + " AND " + mayFollow + bothEnds + `
		CREATE (a)-[:REQUESTS {site: $site, from: here, to: there, position: position}]->(b)
		SET a.version = a.version + 1`
	removeRequests = eachEdge + `
		MATCH (a)-[r:REQUESTS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:REQUESTS(site, from, to)
		DELETE r
		SET a.version = a.version + 1`
	acceptRequests = eachEdge + "WHERE " + requested + createFollows

	readOutgoing = theAccount + "RETURN a.following + COUNT { (a)-[:REQUESTS]->() }"
)

// Request implements social.RequestStore.
func (s *Store) Request(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.addUnlessBlocked(ctx, addRequests, edge, event)
}

// DropRequest implements social.RequestStore.
func (s *Store) DropRequest(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.remove(ctx, removeRequests, edge, event)
}

// Accept implements social.RequestStore.
func (s *Store) Accept(ctx context.Context, requests []social.Acceptance) error {
	edges := make([]social.Edge, len(requests))
	for i, r := range requests {
		edges[i] = r.Edge
	}
	return s.commit(ctx, ends(edges...), func(run statement) error {
		for _, r := range requests {
			if _, err := s.change(run, acceptRequests, r.Edge, r.Event); err != nil {
				return err
			}
		}
		return nil
	})
}

// Outgoing implements social.RequestStore.
func (s *Store) Outgoing(ctx context.Context, account id.ID) (int, error) {
	rows, err := s.query(ctx, readOutgoing, params{"account": account})
	if len(rows) == 0 {
		return 0, err
	}
	return int(column[int64](rows[0], 0)), nil
}

// Requests implements social.RequestStore.
func (s *Store) Requests(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readLists("REQUESTS", "to", "from"), queries)
}

// SentRequests implements social.RequestStore.
func (s *Store) SentRequests(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readLists("REQUESTS", "from", "to"), queries)
}
