package sqlite

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// React implements feed.Store.
func (s *Store) React(ctx context.Context, r feed.Reaction, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		version, err := give(ctx, tx, r)
		return s.recordAt(tx, event, version, err)
	})
}

// Withdraw implements feed.Store.
func (s *Store) Withdraw(ctx context.Context, r feed.Reaction, event events.Event) (given bool, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		var version int64
		version, given, err = withdraw(ctx, tx, r)
		return s.recordAt(tx, event, version, err)
	})
	return given, err
}

// recordAt records the event of a write that has succeeded and changed something.
func (s *Store) recordAt(tx *sqlitedb.Tx, event events.Event, version int64, err error) error {
	if version == 0 || err != nil {
		return err
	}
	return s.Record(tx, event.At(version))
}

// give returns the reaction's new version, or 0 if it was being given already.
func give(ctx context.Context, tx *sqlitedb.Tx, r feed.Reaction) (int64, error) {
	version, changed, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int64], `
		INSERT INTO reactions VALUES (?, ?, ?, ?, TRUE, 1)
		ON CONFLICT DO UPDATE SET position = excluded.position, active = TRUE, version = version + 1 WHERE NOT active
		RETURNING version`, r.PostID, r.Kind, r.UserID, r.Position)
	if !changed {
		return 0, err
	}
	return version, reacted(tx, r, true)
}

// withdraw returns the reaction's new version, or 0 if it was not being given, and whether it ever was.
func withdraw(ctx context.Context, tx *sqlitedb.Tx, r feed.Reaction) (version int64, given bool, err error) {
	type row struct {
		position string
		active   bool
		version  int64
	}
	const where = " WHERE post_id = ? AND kind = ? AND user_id = ?"
	before, given, err := sqlitedb.One(ctx, tx, func(b *row) []any { return []any{&b.position, &b.active, &b.version} },
		"SELECT position, active, version FROM reactions"+where, r.PostID, r.Kind, r.UserID)
	if !before.active {
		return 0, given, err
	}
	if _, err := tx.Exec("UPDATE reactions SET active = FALSE, version = version + 1"+where, r.PostID, r.Kind, r.UserID); err != nil {
		return 0, given, err
	}
	r.Position = before.position
	return before.version + 1, given, reacted(tx, r, false)
}

// reacted brings what derives from a reaction in line with it.
func reacted(tx *sqlitedb.Tx, r feed.Reaction, active bool) error {
	if !r.Kind.Counted() {
		return nil
	}
	if err := count(tx, r.PostID, string(r.Kind), active); err != nil || r.Kind != feed.Repost {
		return err
	}
	return setActivity(tx, r.UserID, page.Entry{Position: r.Position, ID: r.PostID}, active)
}

func count(tx *sqlitedb.Tx, post id.ID, kind string, up bool) error {
	_, err := tx.Exec("INSERT INTO counts VALUES (?, ?, iif(?, 1, -1)) ON CONFLICT DO UPDATE SET total = total + excluded.total", post, kind, up)
	return err
}

// Tallies implements feed.Store.
func (s *Store) Tallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Tally, error) {
	type row struct {
		post  id.ID
		kind  feed.ReactionKind
		total int
		own   bool
	}
	// Gathering the rows here spares SQLite a sort.
	rows, err := sqlitedb.All(ctx, s.db, func(r *row) []any { return []any{&r.post, &r.kind, &r.total, &r.own} }, `
		SELECT c.post_id, c.kind, total, active IS 1 FROM json_each(?2) p CROSS JOIN counts c
		LEFT JOIN reactions r ON r.post_id = c.post_id AND r.kind = c.kind AND user_id = ?1
		WHERE c.post_id = p.value AND c.kind >= 'like'`, viewer, sqlitedb.JSON(&posts)) // Emoji sort below that.
	tallies := make(map[id.ID]feed.Tally, len(posts))
	for _, r := range rows {
		t := tallies[r.post]
		switch r.kind {
		case feed.Like:
			t.LikeCount, t.ViewerLiked = r.total, r.own
		case feed.Repost:
			t.RepostCount, t.ViewerReposted = r.total, r.own
		case "reply":
			t.ReplyCount = r.total
		}
		tallies[r.post] = t
	}
	return tallies, err
}

// Reactors implements feed.Store.
func (s *Store) Reactors(ctx context.Context, kind feed.ReactionKind, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, user_id AS id FROM reactions WHERE post_id = q.owner AND kind = ?3 AND active", queries, kind)
}
