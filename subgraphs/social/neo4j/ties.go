package neo4j

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/subgraphs/social"
)

const readTies = theAccount + `
	RETURN COLLECT { MATCH (a)<-[r:FOLLOWS]-() RETURN r.from LIMIT $limit },
		COLLECT { MATCH (a)-[r:BLOCKS]->() RETURN r.to LIMIT $limit },
		COLLECT { MATCH (a)<-[r:BLOCKS]-() RETURN r.from LIMIT $limit },
		COLLECT { MATCH (a)-[r:REQUESTS]->() RETURN r.to LIMIT $limit },
		COLLECT { MATCH (a)<-[r:REQUESTS]-() RETURN r.from LIMIT $limit },
		COLLECT { MATCH (a)-[m:MUTES]->() WHERE m.endsAt > $now RETURN DISTINCT m.endsAt } +
			COLLECT { MATCH (a)-[:HAS_TERM]->(t) WHERE t.endsAt > $now RETURN DISTINCT t.endsAt }`

// Ties implements social.Store.
func (s *Store) Ties(ctx context.Context, account id.ID, limit int, now time.Time) (social.Ties, error) {
	rows, err := s.query(ctx, readTies, params{"account": account, "limit": limit, "now": now.UnixMilli()})
	if len(rows) == 0 {
		return social.Ties{Lapse: social.Never}, err
	}
	row, lapse := rows[0], social.Never
	for _, end := range column[[]any](row, 5) {
		lapse = min(lapse, social.End(end.(int64)))
	}
	return social.Ties{
		Followers: texts[id.ID](row, 0), Blocking: texts[id.ID](row, 1), BlockedBy: texts[id.ID](row, 2),
		Requested: texts[id.ID](row, 3), RequestedBy: texts[id.ID](row, 4), Lapse: lapse,
	}, nil
}
