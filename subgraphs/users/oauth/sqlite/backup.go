package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"oauth_keys", "oauth_links"}, LeftOut: []string{"oauth_codes"}, Tables: []backup.AnyTable{
		sqlitedb.Table(s.db, backup.SigningKeys, "oauth_keys", "number, signs_from, sealed", func(k *backup.SigningKey) []any {
			return []any{&k.Number, sqlitedb.Time(&k.SignsFrom), &k.PrivateKey}
		}),
		sqlitedb.Table(s.db, backup.OutsideLogins, "oauth_links", "subject, user_id, erased_at", func(l *backup.OutsideLogin) []any {
			return []any{&l.SubjectDigest, &l.AccountID, sqlitedb.TimeOrZero(&l.ErasedAt)}
		}),
	}}
}
