package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// abovePositions sorts after every position, since those are printable ASCII.
const abovePositions = "\x7f"

func entryFields(e *page.Entry) []any { return []any{&e.Position, &e.ID} }

func setActivity(tx *sqlitedb.Tx, account id.ID, entry page.Entry, present bool) error {
	statement := "DELETE FROM activity WHERE account_id = ? AND position = ? AND post_id = ?"
	if present {
		statement = "INSERT INTO activity VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
	}
	_, err := tx.Exec(statement, account, entry.Position, entry.ID)
	return err
}

// Activity implements feed.ActivityStore. SQLite leaves each account's range at the first row that cannot
// make the limit, so the cost does not grow with how much the accounts have posted.
func (s *Store) Activity(ctx context.Context, sources []id.ID, span feed.Span) ([]page.Entry, error) {
	order, after := "position < ? ORDER BY position DESC", cmp.Or(span.After, abovePositions)
	if span.Ascending {
		order, after = "position > ? ORDER BY position", span.After
	}
	return sqlitedb.All(ctx, s.db, entryFields,
		"SELECT position, post_id FROM activity WHERE account_id IN (SELECT value FROM json_each(?)) AND "+order+" LIMIT ?",
		sqlitedb.JSON(&sources), after, span.Limit)
}

// Activities implements feed.ActivityStore.
func (s *Store) Activities(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, post_id AS id FROM activity WHERE account_id = q.owner", queries)
}

// LatestReposts implements feed.ActivityStore. It walks a post's reposts, or if those outnumber the
// accounts, looks each account up.
func (s *Store) LatestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, entryFields, `
		WITH accounts AS MATERIALIZED (SELECT value FROM json_each(?2)),
			reposted AS MATERIALIZED (
				SELECT post_id, total FROM counts WHERE post_id IN (SELECT value FROM json_each(?1)) AND kind = 'repost' AND total > 0)
		SELECT post_id, max(position), user_id FROM (
			SELECT r.post_id, position, user_id FROM reposted p CROSS JOIN reactions r
			WHERE total <= ?4 AND r.post_id = p.post_id AND kind = 'repost' AND active AND position <= ?3 AND +user_id IN accounts
			UNION ALL
			SELECT r.post_id, position, user_id FROM reposted p CROSS JOIN accounts a CROSS JOIN reactions r
			WHERE total > ?4 AND r.post_id = p.post_id AND kind = 'repost' AND user_id = a.value AND active AND +position <= ?3
		) GROUP BY post_id`, sqlitedb.JSON(&posts), sqlitedb.JSON(&accounts), cmp.Or(upTo, abovePositions), len(accounts))
}

// SetActivity implements feed.ActivityStore.
func (s *Store) SetActivity(ctx context.Context, places []feed.Place, present bool) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, place := range places {
			if err := setActivity(tx, place.Source, place.Entry, present); err != nil {
				return err
			}
		}
		return nil
	})
}
