package neo4j

import (
	"context"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

// Queries name their indexes, since a plan that was made while the graph was small stays cached as it grows.
const (
	// These are conditions on two IDs, here and there.
	following  = "EXISTS { MATCH ()-[r:FOLLOWS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:FOLLOWS(site, from, to) }"
	followedBy = "EXISTS { MATCH ()-[r:FOLLOWS {site: $site, from: there, to: here}]->() USING INDEX SEEK r:FOLLOWS(site, from, to) }"
	blocking   = "EXISTS { MATCH ()-[r:BLOCKS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:BLOCKS(site, from, to) }"
	blockedBy  = "EXISTS { MATCH ()-[r:BLOCKS {site: $site, from: there, to: here}]->() USING INDEX SEEK r:BLOCKS(site, from, to) }"

	readRelations = "UNWIND $others AS there WITH $viewer AS here, there RETURN there, " +
		following + ", " + followedBy + ", " + blocking + ", " + blockedBy

	readCounts = `
		UNWIND $ids AS id
		MATCH (a:Account {site: $site, id: id}) USING INDEX SEEK a:Account(site, id)
		RETURN id, a.followers, a.following`

	// Neo4j reads have no snapshot, so this holds the account's lock. It changes nothing, and so writes nothing.
	readFollowees = `
		MATCH (a:Account {site: $site, id: $id}) USING INDEX SEEK a:Account(site, id)
		SET a.lock = true REMOVE a.lock
		WITH a
		RETURN COLLECT { MATCH (a)-[r:FOLLOWS]->() RETURN r.to }, a.version`

	readMostFollowed = `
		MATCH (a:Account {site: $site}) USING INDEX SEEK a:Account(site, followers, id)
		WHERE a.followers > 0 AND a.id IS NOT NULL
		RETURN a.id ORDER BY a.site DESC, a.followers DESC, a.id LIMIT $limit`
)

// Relations implements social.Store.
func (s *Store) Relations(ctx context.Context, viewer id.ID, others []id.ID) (map[id.ID]relation.Relation, error) {
	rows, err := s.query(ctx, readRelations, params{"viewer": viewer, "others": others})
	relations := map[id.ID]relation.Relation{}
	for _, row := range rows {
		if r := relationOf(row); r != (relation.Relation{}) {
			relations[id.ID(column[string](row, 0))] = r
		}
	}
	return relations, err
}

func relationOf(row *neo4j.Record) relation.Relation {
	return relation.Relation{Following: column[bool](row, 1), FollowedBy: column[bool](row, 2), Blocking: column[bool](row, 3), BlockedBy: column[bool](row, 4)}
}

// Counts implements social.Store.
func (s *Store) Counts(ctx context.Context, ids []id.ID) (map[id.ID]social.Counts, error) {
	rows, err := s.query(ctx, readCounts, params{"ids": ids})
	counts := make(map[id.ID]social.Counts, len(rows))
	for _, row := range rows {
		counts[id.ID(column[string](row, 0))] = social.Counts{Followers: int(column[int64](row, 1)), Following: int(column[int64](row, 2))}
	}
	return counts, err
}

// Followees implements social.Store.
func (s *Store) Followees(ctx context.Context, account id.ID) ([]id.ID, int64, error) {
	rows, err := s.query(ctx, readFollowees, params{"id": account})
	if err != nil || len(rows) == 0 {
		return nil, 0, err
	}
	var followees []id.ID
	for _, followee := range column[[]any](rows[0], 0) {
		followees = append(followees, id.ID(followee.(string)))
	}
	return followees, column[int64](rows[0], 1), nil
}

// MostFollowed implements social.Store.
func (s *Store) MostFollowed(ctx context.Context, limit int) ([]id.ID, error) {
	rows, err := s.query(ctx, readMostFollowed, params{"limit": limit})
	accounts := make([]id.ID, len(rows))
	for i, row := range rows {
		accounts[i] = id.ID(column[string](row, 0))
	}
	return accounts, err
}
