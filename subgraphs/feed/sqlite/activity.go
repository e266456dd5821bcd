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
		"SELECT position, post_id FROM activity WHERE account_id IN (SELECT value FROM json_each(?)) AND "+order+" LIMIT +?",
		sqlitedb.JSON(&sources), after, span.Limit)
}

// Activities implements feed.ActivityStore.
func (s *Store) Activities(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, post_id AS id FROM activity WHERE account_id = q.owner", queries)
}

// seekCost is about how many of a post's reposts can be walked in the time that it takes to look one up.
const seekCost = 4

// LatestReposts implements feed.ActivityStore. It walks a post's reposts, or if those far outnumber the
// accounts, looks each account up.
func (s *Store) LatestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error) {
	// The source of each is the post, and its entry refers to the account.
	reposts, err := sqlitedb.All(ctx, s.db, func(p *feed.Place) []any { return []any{&p.Source, &p.Position, &p.ID} }, `
		SELECT r.post_id, position, user_id FROM json_each(?1) p CROSS JOIN counts c CROSS JOIN reactions r
		WHERE c.post_id = p.value AND c.kind = 'repost' AND total BETWEEN 1 AND ?4
			AND r.post_id = p.value AND r.kind = 'repost' AND active AND position <= ?3 AND +user_id IN (SELECT value FROM json_each(?2))
		UNION ALL
		SELECT r.post_id, position, user_id FROM json_each(?1) p CROSS JOIN counts c CROSS JOIN json_each(?2) a CROSS JOIN reactions r
		WHERE c.post_id = p.value AND c.kind = 'repost' AND total > ?4
			AND r.post_id = p.value AND r.kind = 'repost' AND user_id = a.value AND active AND +position <= ?3`,
		sqlitedb.JSON(&posts), sqlitedb.JSON(&accounts), cmp.Or(upTo, abovePositions), seekCost*len(accounts))
	latest := map[id.ID]page.Entry{}
	for _, repost := range reposts {
		if repost.Position > latest[repost.Source].Position {
			latest[repost.Source] = repost.Entry
		}
	}
	return latest, err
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
