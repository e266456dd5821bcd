package mongo

import (
	"tidings/internal/backup"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/personal"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	type tombstone struct {
		Digest string `bson:"_id"`
	}
	return backup.Part{Archived: []string{"erasures", "tombstones"}, Tables: []backup.AnyTable{
		mongodb.Table(s.erasures, backup.Erasures, func(d erasure) backup.Erasure {
			return backup.Erasure{AccountID: d.Account, Stage: backup.Stage(d.Stage), DueAt: d.Due, Version: d.Version}
		}, func(r backup.Erasure) erasure {
			return erasure{r.AccountID, personal.Stage(r.Stage), r.DueAt, r.Version}
		}),
		mongodb.Table(mongodb.As[tombstone](s.tombstones), backup.Tombstones,
			func(d tombstone) backup.Tombstone { return backup.Tombstone(d) },
			func(r backup.Tombstone) tombstone { return tombstone(r) }),
	}}
}
