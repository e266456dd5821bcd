package sqlite

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// Follows implements social.SuggestionStore.
func (s *Store) Follows(ctx context.Context, edges []social.Edge) (map[social.Edge]bool, error) {
	found, err := sqlitedb.All(ctx, s.db, func(e *social.Edge) []any { return []any{&e.From, &e.To} },
		"SELECT from_id, to_id FROM json_each(?) CROSS JOIN follows WHERE from_id = value ->> 'From' AND to_id = value ->> 'To'", sqlitedb.JSON(&edges))
	follows := make(map[social.Edge]bool, len(found))
	for _, edge := range found {
		follows[edge] = true
	}
	return follows, err
}

// Followees implements social.SuggestionStore.
func (s *Store) Followees(ctx context.Context, accounts []id.ID, limit int) (map[id.ID][]id.ID, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(list *[]id.ID) []any { return []any{sqlitedb.JSON(list)} }, `
		SELECT value, (
			SELECT json_group_array(to_id ORDER BY position DESC)
			FROM (SELECT to_id, position FROM follows WHERE from_id = value ORDER BY position DESC LIMIT +?2)
		) FROM json_each(?1)`, sqlitedb.JSON(&accounts), limit)
}

// Versions implements social.SuggestionStore.
func (s *Store) Versions(ctx context.Context, accounts []id.ID) (map[id.ID]int64, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[int64],
		"SELECT id, version FROM accounts WHERE id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&accounts))
}

// SaveRankings implements social.SuggestionStore.
func (s *Store) SaveRankings(ctx context.Context, rankings []social.Ranking) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, r := range rankings {
			_, err := tx.Exec("INSERT INTO rankings VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET version = ?2, body = ?3 WHERE version <= ?2", r.Account, r.Version, r.Body)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Ranking implements social.SuggestionStore.
func (s *Store) Ranking(ctx context.Context, account id.ID) (social.Ranking, error) {
	ranking, _, err := sqlitedb.One(ctx, s.db, func(r *social.Ranking) []any { return []any{&r.Account, &r.Version, &r.Body} },
		"SELECT account_id, version, body FROM rankings WHERE account_id = ?", account)
	return ranking, err
}

// Unrank implements social.SuggestionStore. It searches in a read, so only what names the account holds up the writer.
func (s *Store) Unrank(ctx context.Context, account, after id.ID, limit int) (last id.ID, err error) {
	names, err := sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[bool],
		"SELECT account_id, account_id = ?1 OR instr(body, ?1) FROM rankings WHERE account_id > ?2 ORDER BY account_id LIMIT +?3", account, after, limit)
	var naming []id.ID
	for owner, named := range names {
		if last = max(last, owner); named {
			naming = append(naming, owner)
		}
	}
	if len(naming) == 0 {
		return last, err
	}
	return last, s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := tx.Exec("DELETE FROM rankings WHERE account_id = ?", account); err != nil {
			return err
		}
		_, err := tx.Exec("UPDATE rankings SET body = replace(body, ?, '') WHERE account_id IN (SELECT value FROM json_each(?))", account, sqlitedb.JSON(&naming))
		return err
	})
}

// Round implements social.SuggestionStore.
func (s *Store) Round(ctx context.Context) (social.Round, error) {
	round, _, err := sqlitedb.One(ctx, s.db, func(r *social.Round) []any { return []any{&r.Key, &r.Chunks, &r.Remaining} }, "SELECT key, chunks, remaining FROM round")
	return round, err
}

// StartRound implements social.SuggestionStore.
func (s *Store) StartRound(ctx context.Context, previous, key string, chunks []events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if won, err := tx.Exec("UPDATE round SET key = ? WHERE key = ?", key, previous); won == 0 {
			return err
		}
		if _, err := tx.Exec("DELETE FROM chunks"); err != nil {
			return err
		}
		for number, event := range chunks {
			if _, err := tx.Exec("INSERT INTO chunks VALUES (?)", number); err != nil {
				return err
			}
			if err := s.Record(tx, event); err != nil {
				return err
			}
		}
		_, err := tx.Exec("UPDATE round SET chunks = ?1, remaining = ?1", len(chunks))
		return err
	})
}

// FinishChunk implements social.SuggestionStore.
func (s *Store) FinishChunk(ctx context.Context, key string, chunk int) error {
	_, err := s.db.Exec(ctx, "DELETE FROM chunks WHERE number = ? AND ? = (SELECT key FROM round)", chunk, key)
	return err
}
