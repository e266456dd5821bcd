package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store. Service.Relist and Service.Recount fill activity and counts again. The site's
// own marker, of how far that listing has got, is no account's.
func (s *Store) Backup() backup.Part {
	return backup.Part{
		Archived: []string{"outbox", "posts", "links", "attachments", "versions", "reactions", "votes", "markers", "served"},
		LeftOut:  []string{"activity", "counts", "rankings", "unpushed", "changes", "change_log"},
		Tables: []backup.AnyTable{
			s.Table(backup.FeedOutbox),
			sqlitedb.Mapped(s.db, backup.Posts, func(p *backup.Post) []any {
				return []any{
					&p.ID, &p.AuthorID, &p.Text, &p.Visibility, sqlitedb.JSON(&p.Hashtags), sqlitedb.JSON(&p.MentionIDs), sqlitedb.JSON(&p.MediaIDs),
					&p.ReplyToID, &p.ReplyToAuthorID, &p.QuoteID, &p.QuoteAuthorID, &p.ContentWarning, &p.Language, &p.ListID, &p.ReplyRule, sqlitedb.JSON(&p.Poll),
					&p.Edits, sqlitedb.JSON(&p.EditedAt), &p.Deleted, &p.TakenDown, &p.Version, &p.ThreadParentID,
				}
			}, "SELECT "+storedColumns+", coalesce(parent_id, '') FROM posts LEFT JOIN links ON post_id = id",
				"INSERT INTO posts ("+storedColumns+`, position, idempotency_key)
				VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, substr(?1, instr(?1, '_') + 1), '')
				ON CONFLICT DO NOTHING`,
				"INSERT INTO links SELECT ?1, ?22 WHERE ?22 != '' ON CONFLICT DO NOTHING",
				"INSERT INTO attachments SELECT value, ?1 FROM json_each(?7) WHERE TRUE ON CONFLICT DO NOTHING"),
			sqlitedb.KeyColumn(s.db, backup.PostKeys, "posts", "author_id"),
			sqlitedb.Table(s.db, backup.PostEdits, "versions", "post_id, number, text, content_warning, language, created_at, idempotency_key", func(e *backup.PostEdit) []any {
				return []any{&e.PostID, &e.Number, &e.Text, &e.ContentWarning, &e.Language, sqlitedb.Time(&e.WrittenAt), &e.IdempotencyKey}
			}),
			sqlitedb.Table(s.db, backup.Reactions, "reactions", "post_id, kind, user_id, position, active, version", func(r *backup.Reaction) []any {
				return []any{&r.PostID, &r.Kind, &r.AccountID, &r.Position, &r.Active, &r.Version}
			}),
			sqlitedb.Table(s.db, backup.Votes, "votes", "post_id, user_id, choices, position", func(v *backup.Vote) []any {
				return []any{&v.PostID, &v.AccountID, &v.Choices, &v.Position}
			}),
			sqlitedb.Mapped(s.db, backup.ReadMarkers, func(m *backup.ReadMarker) []any { return []any{&m.AccountID, &m.Name, &m.Position} },
				"SELECT owner_id, name, position FROM markers WHERE owner_id GLOB 'usr_*'", "INSERT INTO markers VALUES (?, ?, ?) ON CONFLICT DO NOTHING"),
			sqlitedb.Table(s.db, backup.ServedPosts, "served", "reader_id, post_id, author_id, served_at", func(p *backup.ServedPost) []any {
				return []any{&p.AccountID, &p.PostID, &p.AuthorID, sqlitedb.Time(&p.ServedAt)}
			}),
		},
	}
}
