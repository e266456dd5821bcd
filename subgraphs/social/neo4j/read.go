package neo4j

import (
	"context"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

// Queries name their indexes, since a plan that was made while the graph was small stays cached as it grows.
const (
	// These are conditions on two IDs, here and there.
	following   = "EXISTS { MATCH ()-[r:FOLLOWS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:FOLLOWS(site, from, to) }"
	followedBy  = "EXISTS { MATCH ()-[r:FOLLOWS {site: $site, from: there, to: here}]->() USING INDEX SEEK r:FOLLOWS(site, from, to) }"
	blocking    = "EXISTS { MATCH ()-[r:BLOCKS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:BLOCKS(site, from, to) }"
	blockedBy   = "EXISTS { MATCH ()-[r:BLOCKS {site: $site, from: there, to: here}]->() USING INDEX SEEK r:BLOCKS(site, from, to) }"
	requested   = "EXISTS { MATCH ()-[r:REQUESTS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:REQUESTS(site, from, to) }"
	requestedBy = "EXISTS { MATCH ()-[r:REQUESTS {site: $site, from: there, to: here}]->() USING INDEX SEEK r:REQUESTS(site, from, to) }"

	// Its last column is null unless the viewer mutes the account.
	readRelations = "UNWIND $others AS there WITH $viewer AS here, there RETURN there, " +
		following + ", " + followedBy + ", " + blocking + ", " + blockedBy + ", " + requested + ", " + requestedBy +
		", head(COLLECT { " + theMute + "WHERE m.endsAt > $now RETURN m.repostsOnly })"

	readCounts = `
		UNWIND $ids AS id
		MATCH (a:Account {site: $site, id: id}) USING INDEX SEEK a:Account(site, id)
		RETURN id, a.followers, a.following`

	readMostFollowed = `
		MATCH (a:Account {site: $site}) USING INDEX SEEK a:Account(site, followers, id)
		WHERE a.followers > 0 AND a.id IS NOT NULL
		RETURN a.id ORDER BY a.site DESC, a.followers DESC, a.id LIMIT $limit`
)

// Relations implements social.Store.
func (s *Store) Relations(ctx context.Context, viewer id.ID, others []id.ID, now time.Time) (map[id.ID]relation.Relation, error) {
	rows, err := s.query(ctx, readRelations, params{"viewer": viewer, "others": others, "now": now.UnixMilli()})
	relations := map[id.ID]relation.Relation{}
	for _, row := range rows {
		if r := relationOf(row); r != (relation.Relation{}) {
			relations[id.ID(column[string](row, 0))] = r
		}
	}
	return relations, err
}

func relationOf(row *neo4j.Record) relation.Relation {
	return relation.Relation{
		Following: column[bool](row, 1), FollowedBy: column[bool](row, 2), Blocking: column[bool](row, 3), BlockedBy: column[bool](row, 4),
		Requested: column[bool](row, 5), RequestedBy: column[bool](row, 6), Muting: row.Values[7] == false, MutingReposts: column[bool](row, 7),
	}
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

// MostFollowed implements social.Store.
func (s *Store) MostFollowed(ctx context.Context, limit int) ([]id.ID, error) {
	rows, err := s.query(ctx, readMostFollowed, params{"limit": limit})
	accounts := make([]id.ID, len(rows))
	for i, row := range rows {
		accounts[i] = id.ID(column[string](row, 0))
	}
	return accounts, err
}
