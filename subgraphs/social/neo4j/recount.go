package neo4j

import (
	"context"

	"tidings/internal/id"
)

// A node keeps the number of its relationships of each type, so counting them reads none.
const (
	miscounted = "(a.followers <> COUNT { (a)<-[:FOLLOWS]-() } OR a.following <> COUNT { (a)-[:FOLLOWS]->() })"

	checkCounts = `
		MATCH (a:Account {site: $site}) USING INDEX SEEK a:Account(site, id) WHERE a.id > $after
		WITH a ORDER BY a.site, a.id LIMIT $limit
		RETURN a.id, ` + miscounted
	mendCounts = theAccount + `
		SET a.lock = true REMOVE a.lock
		WITH a WHERE ` + miscounted + `
		SET a.followers = COUNT { (a)<-[:FOLLOWS]-() }, a.following = COUNT { (a)-[:FOLLOWS]->() }
		RETURN true`
)

// Recount implements social.Store. It locks only the accounts that look wrong, and then looks again.
func (s *Store) Recount(ctx context.Context, after id.ID, limit int) (checked []id.ID, mended int, err error) {
	rows, err := s.query(ctx, checkCounts, params{"after": after, "limit": limit})
	for _, row := range rows {
		account := id.ID(column[string](row, 0))
		if account == "" {
			continue // It was erased in the middle of the read.
		}
		checked = append(checked, account)
		if column[bool](row, 1) {
			changed, err := s.query(ctx, mendCounts, params{"account": account})
			if err != nil {
				return nil, 0, err
			}
			mended += len(changed)
		}
	}
	return checked, mended, err
}
