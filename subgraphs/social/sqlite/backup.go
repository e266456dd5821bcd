package sqlite

import (
	"context"

	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// Backup implements backup.Store. The triggers count the follows as they are loaded.
func (s *Store) Backup() backup.Part {
	// In a backup of running servers, a request can be there with a block or a follow that rules it out.
	const mayRequest = `NOT EXISTS (SELECT 1 FROM blocks WHERE from_id = ?1 AND to_id = ?2 OR from_id = ?2 AND to_id = ?1)
		AND NOT EXISTS (SELECT 1 FROM follows WHERE from_id = ?1 AND to_id = ?2)`
	edges := func(kind backup.Kind[backup.Edge], table, where string) backup.Table[backup.Edge] {
		return sqlitedb.Mapped(s.db, kind, func(e *backup.Edge) []any { return []any{&e.FromID, &e.ToID, &e.Position} },
			"SELECT from_id, to_id, position FROM "+table, "INSERT INTO "+table+" SELECT ?1, ?2, ?3 WHERE "+where+" ON CONFLICT DO NOTHING")
	}
	follows := edges(backup.Follows, "follows", "TRUE")
	follows.Load = func(ctx context.Context, records []backup.Edge) error {
		_, err := s.Import(ctx, backup.Map(records, func(e backup.Edge) social.Edge { return social.Edge{From: e.FromID, To: e.ToID, Position: e.Position} }))
		return err
	}
	return backup.Part{
		Archived: []string{"outbox", "blocks", "requests", "follows", "dismissals", "mutes", "terms", "lists", "list_members", "accounts"},
		LeftOut:  []string{"rankings", "round", "chunks"},
		Tables: []backup.AnyTable{
			s.Table(backup.SocialOutbox),
			edges(backup.Blocks, "blocks", "TRUE"),
			edges(backup.FollowRequests, "requests", mayRequest),
			follows,
			edges(backup.Dismissals, "dismissals", "TRUE"),
			sqlitedb.Table(s.db, backup.Mutes, "mutes", "from_id, to_id, position, ends_at, reposts_only", func(m *backup.Mute) []any {
				return []any{&m.FromID, &m.ToID, &m.Position, &m.EndsAt, &m.RepostsOnly}
			}),
			sqlitedb.Table(s.db, backup.Terms, "terms", "account_id, kind, key, text, ends_at, position", func(t *backup.Term) []any {
				return []any{&t.AccountID, &t.Kind, &t.Key, &t.Text, &t.EndsAt, &t.Position}
			}),
			sqlitedb.Table(s.db, backup.Lists, "lists", "id, owner_id, name, idempotency_key", func(l *backup.List) []any {
				return []any{&l.ID, &l.OwnerID, &l.Name, &l.IdempotencyKey}
			}),
			sqlitedb.Mapped(s.db, backup.ListMembers, func(m *backup.ListMember) []any { return []any{&m.ListID, &m.AccountID, &m.OwnerID, &m.Position} },
				"SELECT list_id, account_id, owner_id, position FROM list_members",
				"INSERT INTO list_members SELECT id, ?2, ?3, ?4 FROM lists WHERE id = ?1 ON CONFLICT DO NOTHING"),
			sqlitedb.Mapped(s.db, backup.GraphVersions, func(v *backup.GraphVersion) []any { return []any{&v.AccountID, &v.Version} },
				"SELECT id, version FROM accounts WHERE version > 0",
				"INSERT INTO accounts (id, version) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET version = ?2"),
		},
	}
}
