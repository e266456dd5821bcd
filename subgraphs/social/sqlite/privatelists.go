package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// changeList runs a statement, and records the event if it did anything.
func (s *Store) changeList(tx *sqlitedb.Tx, event events.Event, statement string, args ...any) error {
	if changed, err := tx.Exec(statement, args...); changed == 0 {
		return err
	}
	return s.Record(tx, event)
}

// atMost fails, and so undoes the write, if the query counts more than that.
func atMost(ctx context.Context, tx *sqlitedb.Tx, most int, count string, of id.ID) error {
	if n, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], count, of); err != nil || n > most {
		return cmp.Or(err, social.ErrNoRoom)
	}
	return nil
}

// CreateList implements social.ListStore.
func (s *Store) CreateList(ctx context.Context, list social.List, key string, most int, event events.Event) (stored id.ID, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		stored, _, err = sqlitedb.One(ctx, tx, sqlitedb.Single[id.ID],
			"SELECT id FROM lists WHERE owner_id = ? AND (id = ? OR idempotency_key = nullif(?, ''))", list.OwnerID, list.ID, key)
		if stored != "" || err != nil {
			return err
		}
		stored = list.ID
		if err := s.changeList(tx, event, "INSERT INTO lists VALUES (?, ?, ?, ?)", list.ID, list.OwnerID, list.Name, key); err != nil {
			return err
		}
		return atMost(ctx, tx, most, "SELECT count(*) FROM lists WHERE owner_id = ?", list.OwnerID)
	})
	return stored, err
}

// RenameList implements social.ListStore.
func (s *Store) RenameList(ctx context.Context, list social.List, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		return s.changeList(tx, event, "UPDATE lists SET name = ?3 WHERE id = ?1 AND owner_id = ?2 AND name != ?3", list.ID, list.OwnerID, list.Name)
	})
}

// DeleteList implements social.ListStore.
func (s *Store) DeleteList(ctx context.Context, owner, list id.ID, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		return s.changeList(tx, event, "DELETE FROM lists WHERE id = ? AND owner_id = ?", list, owner)
	})
}

// AddMember implements social.ListStore.
func (s *Store) AddMember(ctx context.Context, m social.Member, most int, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		err := s.changeList(tx, event, "INSERT INTO list_members SELECT id, ?, owner_id, ? FROM lists WHERE id = ? AND owner_id = ? ON CONFLICT DO NOTHING",
			m.Account, m.Position, m.List, m.Owner)
		if err != nil {
			return err
		}
		return atMost(ctx, tx, most, "SELECT count(*) FROM list_members WHERE list_id = ?", m.List)
	})
}

// RemoveMember implements social.ListStore.
func (s *Store) RemoveMember(ctx context.Context, m social.Member, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		return s.changeList(tx, event, "DELETE FROM list_members WHERE list_id = ? AND account_id = ? AND owner_id = ?", m.List, m.Account, m.Owner)
	})
}

// EraseFromLists implements social.ListStore.
func (s *Store) EraseFromLists(ctx context.Context, account id.ID, limit int) (found bool, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		lists, err := tx.Exec("DELETE FROM lists WHERE id = (SELECT id FROM lists WHERE owner_id = ? LIMIT 1)", account)
		if err != nil {
			return err
		}
		places, err := tx.Exec(`
			DELETE FROM list_members WHERE account_id = ?1 AND list_id IN (SELECT list_id FROM list_members WHERE account_id = ?1 LIMIT +?2)`,
			account, limit)
		found = lists+places > 0
		return err
	})
	return found, err
}

// Lists implements social.ListStore.
func (s *Store) Lists(ctx context.Context, ids []id.ID) (map[id.ID]*social.List, error) {
	return sqlitedb.Objects[id.ID](ctx, s.db, func(l *social.List) []any { return []any{&l.ID, &l.OwnerID, &l.Name} },
		"SELECT id, id, owner_id, name FROM lists WHERE id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&ids))
}

// MemberCounts implements social.ListStore.
func (s *Store) MemberCounts(ctx context.Context, lists []id.ID) (map[id.ID]int, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[int],
		"SELECT list_id, count(*) FROM list_members WHERE list_id IN (SELECT value FROM json_each(?)) GROUP BY list_id", sqlitedb.JSON(&lists))
}

// Memberships implements social.ListStore.
func (s *Store) Memberships(ctx context.Context, account id.ID, lists []id.ID) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID],
		"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM list_members WHERE list_id = value AND account_id = ?)", sqlitedb.JSON(&lists), account)
}

// ListsHolding implements social.ListStore.
func (s *Store) ListsHolding(ctx context.Context, owner id.ID, accounts []id.ID) (map[id.ID][]id.ID, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(lists *[]id.ID) []any { return []any{sqlitedb.JSON(lists)} }, `
		SELECT account_id, json_group_array(list_id ORDER BY list_id DESC) FROM list_members
		WHERE owner_id = ? AND account_id IN (SELECT value FROM json_each(?)) GROUP BY account_id`, owner, sqlitedb.JSON(&accounts))
}

// OwnedLists implements social.ListStore.
func (s *Store) OwnedLists(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT id AS position, id FROM lists WHERE owner_id = q.owner", queries)
}

// Members implements social.ListStore.
func (s *Store) Members(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, account_id AS id FROM list_members WHERE list_id = q.owner", queries)
}
