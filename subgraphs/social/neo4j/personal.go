package neo4j

import (
	"context"

	"tidings/internal/id"
	"tidings/subgraphs/social"
)

const theAccount = "MATCH (a:Account {site: $site, id: $id}) USING INDEX SEEK a:Account(site, id) "

// Neighbours implements social.PersonalStore.
func (s *Store) Neighbours(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	rows, err := s.query(ctx, theAccount+"MATCH (a)--(b) RETURN b.id LIMIT $limit", params{"id": account, "limit": limit})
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
		if err := lock(run, edges...); err != nil {
			return err
		}
		if _, err := run(removeFollows, params{"edges": tuples(edges...)}); err != nil {
			return err
		}
		_, err := run(removeBlocks, params{"edges": tuples(edges...)})
		return err
	})
}

// EraseAccount implements social.PersonalStore.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	_, err := s.query(ctx, theAccount+"SET a.lock = true REMOVE a.lock WITH a WHERE NOT EXISTS { (a)--() } DELETE a", params{"id": account})
	return err
}
