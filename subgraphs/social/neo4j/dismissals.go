package neo4j

import (
	"context"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/social"
)

const (
	theDismissal = "MATCH (a)-[d:DISMISSES {site: $site, from: here, to: there}]->() USING INDEX SEEK d:DISMISSES(site, from, to) "
	eachAccount  = "UNWIND $ids AS id MATCH (a:Account {site: $site, id: id}) USING INDEX SEEK a:Account(site, id) "

	countDismissals = theAccount + "RETURN COUNT { (a)-[d:DISMISSES]->() WHERE d.to <> $target }"
	addDismissals   = eachEdge + "WHERE NOT EXISTS { " + theDismissal + "}" + bothEnds + `
		CREATE (a)-[:DISMISSES {site: $site, from: here, to: there, position: position}]->(b)
		SET a.version = a.version + 1`
	removeDismissals = eachEdge + theDismissal + "DELETE d SET a.version = a.version + 1"
	readDismissals   = "UNWIND $others AS there WITH $viewer AS here, there " + theDismissal + "RETURN there"

	// What is removed in the middle of the read has null properties.
	readWishes = eachAccount + `
		RETURN id,
			[other IN COLLECT { MATCH (a)-[r:REQUESTS]->() RETURN r.to LIMIT $limit }
				+ COLLECT { MATCH (a)-[m:MUTES]->() WHERE m.endsAt > $now AND NOT m.repostsOnly RETURN m.to LIMIT $limit }
				+ COLLECT { MATCH (a)-[r:DISMISSES]->() RETURN r.to LIMIT $limit }
				+ COLLECT { MATCH (a)-[r:BLOCKS]->() RETURN r.to LIMIT $limit }
				+ COLLECT { MATCH (a)<-[r:BLOCKS]-() RETURN r.from LIMIT $limit } WHERE other IS NOT NULL],
			[key IN COLLECT { MATCH (a)-[:HAS_TERM]->(t) WHERE t.kind = $tag RETURN t.key ORDER BY t.position DESC } WHERE key IS NOT NULL]`
)

// Dismiss implements social.SuggestionStore.
func (s *Store) Dismiss(ctx context.Context, edge social.Edge, most int, event events.Event) error {
	with := params{"account": edge.From, "target": edge.To, "edges": tuples(edge)}
	return s.setWithin(ctx, ends(edge), social.Room{Most: most}, countDismissals, addDismissals, with, event)
}

// Restore implements social.SuggestionStore. It locks only the account that changes, since the other may not exist.
func (s *Store) Restore(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.commit(ctx, []id.ID{edge.From}, func(run statement) error {
		_, err := s.change(run, removeDismissals, edge, event)
		return err
	})
}

// Dismissed implements social.SuggestionStore.
func (s *Store) Dismissed(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readLists("DISMISSES", "from", "to"), queries)
}

// Dismissals implements social.SuggestionStore.
func (s *Store) Dismissals(ctx context.Context, account id.ID, others []id.ID) (map[id.ID]bool, error) {
	rows, err := s.query(ctx, readDismissals, params{"viewer": account, "others": others})
	return byID(rows, func(*neo4j.Record) bool { return true }), err
}

// Wishes implements social.SuggestionStore.
func (s *Store) Wishes(ctx context.Context, accounts []id.ID, limit int, now time.Time) (map[id.ID]social.Wishes, error) {
	rows, err := s.bulk(ctx, readWishes, params{"ids": accounts, "limit": limit, "now": now.UnixMilli(), "tag": social.FollowedTag})
	return byID(rows, func(row *neo4j.Record) social.Wishes {
		return social.Wishes{Unwanted: texts[id.ID](row, 1), Tags: texts[string](row, 2)}
	}), err
}
