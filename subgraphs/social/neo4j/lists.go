package neo4j

import (
	"cmp"
	"context"
	"fmt"

	"tidings/internal/id"
	"tidings/internal/page"
)

// pastEveryPosition sorts after all printable ASCII.
const pastEveryPosition = "\x7f"

// Followers implements social.Store.
func (s *Store) Followers(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readLists("FOLLOWS", "to", "from"), queries)
}

// Following implements social.Store.
func (s *Store) Following(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readLists("FOLLOWS", "from", "to"), queries)
}

// Blocked implements social.Store.
func (s *Store) Blocked(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readLists("BLOCKS", "from", "to"), queries)
}

// Friends implements social.Store.
func (s *Store) Friends(ctx context.Context, sharedWith id.ID, queries []page.Query) ([][]page.Entry, error) {
	return s.listsWith(ctx, readFriends, queries, params{"sharedWith": sharedWith})
}

const readFriends = `
	UNWIND $lists AS list
	CALL (list) {
		MATCH ()-[f:FOLLOWS {site: $site, from: list.owner}]->() USING INDEX SEEK f:FOLLOWS(site, from, position, to)
		WHERE f.position < list.after AND f.to IS NOT NULL
		WITH f.position AS position, list.owner AS here, f.to AS there ORDER BY f.site DESC, f.from DESC, f.position DESC
		WITH position, here, there WHERE ` + followedBy + `
		WITH position, $sharedWith AS here, there WHERE CASE here WHEN '' THEN true ELSE ` + following + ` AND ` + followedBy + ` END
		RETURN position, there AS member LIMIT $limit
	}
	RETURN list.index, position, member`

// readLists returns the query for a type of relationship, given the properties that name a list's
// owner and its member. Ordering by the index's leading columns is what lets it stop at the limit.
func readLists(kind, owner, member string) string {
	return fmt.Sprintf(`
		UNWIND $lists AS list
		CALL (list) {
			MATCH ()-[r:%[1]s {site: $site, %[2]s: list.owner}]->() USING INDEX SEEK r:%[1]s(site, %[2]s, position, %[3]s)
			WHERE r.position < list.after AND r.%[3]s IS NOT NULL
			RETURN r.position AS position, r.%[3]s AS member ORDER BY r.site DESC, r.%[2]s DESC, r.position DESC LIMIT $limit
		}
		RETURN list.index, position, member`, kind, owner, member)
}

func (s *Store) lists(ctx context.Context, cypher string, queries []page.Query) ([][]page.Entry, error) {
	return s.listsWith(ctx, cypher, queries, params{})
}

func (s *Store) listsWith(ctx context.Context, cypher string, queries []page.Query, with params) ([][]page.Entry, error) {
	// LIMIT cannot vary by row, so each list is read to the longest and then cut.
	wanted, longest := make([]params, len(queries)), 0
	for i, query := range queries {
		wanted[i] = params{"index": i, "owner": query.Owner, "after": cmp.Or(query.After, pastEveryPosition)}
		longest = max(longest, query.Limit)
	}
	with["lists"], with["limit"] = wanted, longest
	rows, err := s.query(ctx, cypher, with)
	lists := make([][]page.Entry, len(queries))
	for _, row := range rows {
		if i := column[int64](row, 0); len(lists[i]) < queries[i].Limit {
			lists[i] = append(lists[i], page.Entry{Position: column[string](row, 1), ID: id.ID(column[string](row, 2))})
		}
	}
	return lists, err
}
