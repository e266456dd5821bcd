package neo4j

import (
	"context"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

const (
	theMute = "MATCH (a)-[m:MUTES {site: $site, from: here, to: there}]->() USING INDEX SEEK m:MUTES(site, from, to) "

	// These drop what has lapsed, and count what a write would add to.
	pruneMutes = theAccount + `
		CALL (a) { MATCH (a)-[m:MUTES]->() WHERE m.endsAt <= $now DELETE m }
		RETURN COUNT { (a)-[m:MUTES]->() WHERE m.to <> $target }`
	pruneTerms = theAccount + `
		CALL (a) { MATCH (a)-[:HAS_TERM]->(t) WHERE t.endsAt <= $now DETACH DELETE t }
		RETURN COUNT { (a)-[:HAS_TERM]->(t) WHERE t.kind = $kind AND t.key <> $key }`

	// Each of these leaves a row, as a, if it raises the account's version.
	setMute = theAccount + `
		MATCH (b:Account {site: $site, id: $target}) USING INDEX SEEK b:Account(site, id)
		MERGE (a)-[m:MUTES]->(b) ON CREATE SET m.site = $site, m.from = a.id, m.to = b.id, m.position = $position
		WITH a, m WHERE m.endsAt IS NULL OR m.endsAt <> $endsAt OR m.repostsOnly <> $repostsOnly
		SET m.endsAt = $endsAt, m.repostsOnly = $repostsOnly, a.version = a.version + 1`
	removeMutes = eachEdge + theMute + "DELETE m SET a.version = a.version + 1"
	setTerm     = theAccount + `
		MERGE (a)-[:HAS_TERM]->(t:Term {kind: $kind, key: $key}) ON CREATE SET t.site = $site, t.position = $position
		WITH a, t WHERE t.text IS NULL OR t.text <> $text OR t.endsAt <> $endsAt
		SET t.text = $text, t.endsAt = $endsAt, a.version = a.version + 1`
	removeTerm = theAccount + "MATCH (a)-[:HAS_TERM]->(t {kind: $kind, key: $key}) DETACH DELETE t SET a.version = a.version + 1"

	// Neo4j reads have no snapshot, so this holds the account's lock. It changes nothing, and so writes nothing.
	readInterests = theAccount + `
		SET a.lock = true REMOVE a.lock
		WITH a
		RETURN a.version,
			COLLECT { MATCH (a)-[r:FOLLOWS]->() RETURN r.to },
			COLLECT { MATCH (a)-[m:MUTES]->() WHERE m.endsAt > $now AND NOT m.repostsOnly RETURN m.to },
			COLLECT { MATCH (a)-[m:MUTES]->() WHERE m.endsAt > $now AND m.repostsOnly RETURN m.to },
			COLLECT { MATCH (a)-[:HAS_TERM]->(t) WHERE t.endsAt > $now AND t.kind = $tag RETURN t.key },
			COLLECT { MATCH (a)-[:HAS_TERM]->(t) WHERE t.endsAt > $now AND t.kind = $word RETURN t.key }`
	readMutes = "UNWIND $others AS there WITH $viewer AS here, there " + theMute + "WHERE m.endsAt > $now RETURN there, m.endsAt, m.repostsOnly"
	readTerms = theAccount + `
		SET a.lock = true REMOVE a.lock
		WITH a MATCH (a)-[:HAS_TERM]->(t) WHERE t.endsAt > $now AND t.kind = $kind
		RETURN t.key, t.text, t.endsAt, t.position ORDER BY t.position DESC`
)

// Mute implements social.InterestStore.
func (s *Store) Mute(ctx context.Context, edge social.Edge, mute social.Mute, room social.Room, event events.Event) error {
	with := params{"account": edge.From, "target": edge.To, "position": edge.Position, "endsAt": mute.End, "repostsOnly": mute.RepostsOnly}
	return s.setWithin(ctx, ends(edge), room, pruneMutes, setMute, with, event)
}

// Unmute implements social.InterestStore.
func (s *Store) Unmute(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.remove(ctx, removeMutes, edge, event)
}

// AddTerm implements social.InterestStore.
func (s *Store) AddTerm(ctx context.Context, account id.ID, term social.Term, room social.Room, event events.Event) error {
	with := params{"account": account, "kind": term.Kind, "key": term.Key, "text": term.Text, "endsAt": term.End, "position": term.Position}
	return s.setWithin(ctx, []id.ID{account}, room, pruneTerms, setTerm, with, event)
}

// RemoveTerm implements social.InterestStore.
func (s *Store) RemoveTerm(ctx context.Context, account id.ID, kind social.TermKind, key string, event events.Event) error {
	return s.commit(ctx, []id.ID{account}, func(run statement) error {
		_, err := s.apply(run, removeTerm, params{"account": account, "kind": kind, "key": key}, event)
		return err
	})
}

func (s *Store) setWithin(ctx context.Context, accounts []id.ID, room social.Room, prune, set string, with params, event events.Event) error {
	var full bool
	with["now"] = room.Now.UnixMilli()
	err := s.commit(ctx, accounts, func(run statement) error {
		rows, err := run(prune, with)
		if full = err == nil && int(column[int64](rows[0], 0)) >= room.Most; err == nil && !full {
			_, err = s.apply(run, set, with, event)
		}
		return err
	})
	if err == nil && full {
		return social.ErrNoRoom
	}
	return err
}

// Interests implements social.InterestStore.
func (s *Store) Interests(ctx context.Context, account id.ID, now time.Time) (relation.Interests, error) {
	rows, err := s.query(ctx, readInterests, params{"account": account, "now": now.UnixMilli(), "tag": social.FollowedTag, "word": social.MutedWord})
	if len(rows) == 0 {
		return relation.Interests{}, err
	}
	row := rows[0]
	return relation.Interests{
		Version: column[int64](row, 0), Followees: texts[id.ID](row, 1), Muted: texts[id.ID](row, 2), RepostsMuted: texts[id.ID](row, 3),
		Tags: texts[string](row, 4), Words: texts[string](row, 5),
	}, nil
}

// texts returns a column that holds a list of strings.
func texts[T ~string](row *neo4j.Record, index int) []T {
	values := column[[]any](row, index)
	all := make([]T, len(values))
	for i, value := range values {
		all[i] = T(value.(string))
	}
	return all
}

// Muted implements social.InterestStore.
func (s *Store) Muted(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readLists("MUTES", "from", "to"), queries)
}

// Mutes implements social.InterestStore.
func (s *Store) Mutes(ctx context.Context, account id.ID, others []id.ID, now time.Time) (map[id.ID]social.Mute, error) {
	rows, err := s.query(ctx, readMutes, params{"viewer": account, "others": others, "now": now.UnixMilli()})
	mutes := make(map[id.ID]social.Mute, len(rows))
	for _, row := range rows {
		mutes[id.ID(column[string](row, 0))] = social.Mute{End: social.End(column[int64](row, 1)), RepostsOnly: column[bool](row, 2)}
	}
	return mutes, err
}

// Terms implements social.InterestStore.
func (s *Store) Terms(ctx context.Context, account id.ID, kind social.TermKind, now time.Time) ([]social.Term, error) {
	rows, err := s.query(ctx, readTerms, params{"account": account, "kind": kind, "now": now.UnixMilli()})
	var terms []social.Term
	for _, row := range rows {
		terms = append(terms, social.Term{
			Kind: kind, Key: column[string](row, 0), Text: column[string](row, 1), End: social.End(column[int64](row, 2)), Position: column[string](row, 3),
		})
	}
	return terms, err
}
