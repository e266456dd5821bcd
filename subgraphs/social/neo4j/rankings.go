package neo4j

import (
	"cmp"
	"context"
	"slices"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

const (
	readFollows   = eachEdge + "WHERE " + following + " RETURN here, there"
	readVersions  = eachAccount + "RETURN id, a.version"
	readFollowees = `
		UNWIND $ids AS id
		RETURN id, COLLECT {
			MATCH ()-[r:FOLLOWS {site: $site, from: id}]->() USING INDEX SEEK r:FOLLOWS(site, from, position, to)
			WHERE r.position IS NOT NULL AND r.to IS NOT NULL
			RETURN r.to ORDER BY r.site DESC, r.from DESC, r.position DESC LIMIT $limit
		}`

	// A ranking is a node of its own, so that saving one locks no account.
	theRanking   = "MATCH (k:Ranking {site: $site, account: account}) USING INDEX SEEK k:Ranking(site, account) "
	readRanking  = "WITH $account AS account " + theRanking + "RETURN k.version, k.body"
	saveRankings = `
		UNWIND $rankings AS ranking
		MERGE (k:Ranking {site: $site, account: ranking.account}) ON CREATE SET k.version = 0
		SET k.lock = true REMOVE k.lock
		WITH k, ranking WHERE k.version <= ranking.version
		SET k.version = ranking.version, k.body = ranking.body`
	searchRankings = `
		MATCH (k:Ranking {site: $site}) USING INDEX SEEK k:Ranking(site, account) WHERE k.account > $after
		WITH k ORDER BY k.site, k.account LIMIT $limit
		RETURN k.account, k.account = $account OR k.body CONTAINS $account`
	cutRankings = "UNWIND $ids AS account " + theRanking + `
		SET k.body = replace(k.body, $account, '')
		WITH k WHERE k.account = $account DELETE k`

	readRound  = "MATCH (r:Round {site: $site}) RETURN r.key, r.chunks, r.remaining"
	startRound = `
		MERGE (r:Round {site: $site}) ON CREATE SET r.key = ''
		SET r.lock = true REMOVE r.lock
		WITH r WHERE r.key = $previous
		SET r.key = $key, r.chunks = size($events), r.remaining = size($events)
		WITH r
		CALL () { MATCH (c:Chunk {site: $site}) USING INDEX SEEK c:Chunk(site, number) WHERE c.number IS NOT NULL DELETE c }
		UNWIND range(0, size($events) - 1) AS number
		WITH number, $events[number] AS e
		CREATE (:Chunk {site: $site, number: number}),
			(:Event {site: $site, id: e.id, body: e.body, version: 0, holder: e.holder, due: timestamp() + e.hold})`
	finishChunk = `
		MATCH (r:Round {site: $site})
		SET r.lock = true REMOVE r.lock
		WITH r WHERE r.key = $key
		MATCH (c:Chunk {site: $site, number: $chunk}) USING INDEX SEEK c:Chunk(site, number)
		DELETE c
		SET r.remaining = r.remaining - 1`
)

// Follows implements social.SuggestionStore.
func (s *Store) Follows(ctx context.Context, edges []social.Edge) (map[social.Edge]bool, error) {
	rows, err := s.query(ctx, readFollows, params{"edges": tuples(edges...)})
	follows := make(map[social.Edge]bool, len(rows))
	for _, row := range rows {
		follows[social.Edge{From: id.ID(column[string](row, 0)), To: id.ID(column[string](row, 1))}] = true
	}
	return follows, err
}

// Followees implements social.SuggestionStore.
func (s *Store) Followees(ctx context.Context, accounts []id.ID, limit int) (map[id.ID][]id.ID, error) {
	rows, err := s.bulk(ctx, readFollowees, params{"ids": accounts, "limit": limit})
	return byID(rows, func(row *neo4j.Record) []id.ID { return texts[id.ID](row, 1) }), err
}

// Versions implements social.SuggestionStore.
func (s *Store) Versions(ctx context.Context, accounts []id.ID) (map[id.ID]int64, error) {
	rows, err := s.query(ctx, readVersions, params{"ids": accounts})
	return byID(rows, func(row *neo4j.Record) int64 { return column[int64](row, 1) }), err
}

// SaveRankings implements social.SuggestionStore. It locks them in order, so that writers cannot deadlock.
func (s *Store) SaveRankings(ctx context.Context, rankings []social.Ranking) error {
	var all []params
	for _, r := range slices.SortedFunc(slices.Values(rankings), func(a, b social.Ranking) int { return cmp.Compare(a.Account, b.Account) }) {
		all = append(all, params{"account": r.Account, "version": r.Version, "body": r.Body})
	}
	_, err := s.bulk(ctx, saveRankings, params{"rankings": all})
	return err
}

// Ranking implements social.SuggestionStore.
func (s *Store) Ranking(ctx context.Context, account id.ID) (social.Ranking, error) {
	rows, err := s.query(ctx, readRanking, params{"account": account})
	if len(rows) == 0 {
		return social.Ranking{}, err
	}
	return social.Ranking{Account: account, Version: column[int64](rows[0], 0), Body: column[string](rows[0], 1)}, nil
}

// Unrank implements social.SuggestionStore.
func (s *Store) Unrank(ctx context.Context, account, after id.ID, limit int) (last id.ID, err error) {
	rows, err := s.bulk(ctx, searchRankings, params{"account": account, "after": after, "limit": limit})
	var naming []id.ID
	for _, row := range rows {
		owner := id.ID(column[string](row, 0))
		if last = max(last, owner); column[bool](row, 1) {
			naming = append(naming, owner)
		}
	}
	if len(naming) > 0 {
		_, err = s.bulk(ctx, cutRankings, params{"account": account, "ids": naming})
	}
	return last, err
}

// Round implements social.SuggestionStore.
func (s *Store) Round(ctx context.Context) (social.Round, error) {
	rows, err := s.query(ctx, readRound, nil)
	if len(rows) == 0 {
		return social.Round{}, err
	}
	return social.Round{Key: column[string](rows[0], 0), Chunks: int(column[int64](rows[0], 1)), Remaining: int(column[int64](rows[0], 2))}, nil
}

// StartRound implements social.SuggestionStore.
func (s *Store) StartRound(ctx context.Context, previous, key string, chunks []events.Event) (err error) {
	recorded := make([]params, len(chunks))
	for i, event := range chunks {
		if recorded[i], err = s.recording(event); err != nil {
			return err
		}
	}
	defer s.committed.Ring()
	_, err = s.bulk(ctx, startRound, params{"previous": previous, "key": key, "events": recorded})
	return err
}

// FinishChunk implements social.SuggestionStore.
func (s *Store) FinishChunk(ctx context.Context, key string, chunk int) error {
	_, err := s.query(ctx, finishChunk, params{"key": key, "chunk": chunk})
	return err
}
