package neo4j

import (
	"context"

	"tidings/internal/id"
	"tidings/subgraphs/social"
)

const (
	theAccount = "MATCH (a:Account {site: $site, id: $account}) USING INDEX SEEK a:Account(site, id) "
	anyEdge    = "(a)-[:FOLLOWS|REQUESTS|BLOCKS|MUTES|DISMISSES]-(b)"

	eraseAccount = theAccount + `
		SET a.lock = true REMOVE a.lock
		WITH a WHERE NOT EXISTS { ` + anyEdge + ` }
		CALL (a) { MATCH (a)-[:HAS_TERM]->(t) DETACH DELETE t }
		DELETE a`
)

// Neighbours implements social.PersonalStore.
func (s *Store) Neighbours(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	rows, err := s.query(ctx, theAccount+"MATCH "+anyEdge+" RETURN b.id LIMIT $limit", params{"account": account, "limit": limit})
	others := make([]id.ID, len(rows))
	for i, row := range rows {
		others[i] = id.ID(column[string](row, 0))
	}
	return id.Unique(others), err
}

// Sever implements social.PersonalStore.
func (s *Store) Sever(ctx context.Context, account id.ID, others []id.ID) error {
	var edges []social.Edge
	for _, other := range others {
		edges = append(edges, social.Edge{From: account, To: other}, social.Edge{From: other, To: account})
	}
	return s.transact(ctx, bulkTimeout, func(run statement) error {
		if err := lock(run, ends(edges...)); err != nil {
			return err
		}
		for _, remove := range []string{removeFollows, removeRequests, removeBlocks, removeMutes, removeDismissals} {
			if _, err := run(remove, params{"edges": tuples(edges...)}); err != nil {
				return err
			}
		}
		return nil
	})
}

// EraseAccount implements social.PersonalStore.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	_, err := s.query(ctx, eraseAccount, params{"account": account})
	return err
}
