package mongo

import (
	"time"

	"tidings/internal/backup"
	"tidings/internal/id"
	"tidings/internal/mongodb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	type wholeLink struct {
		SubjectDigest string    `bson:"_id"`
		AccountID     id.ID     `bson:"user"`
		ErasedAt      time.Time `bson:"erasedAt,omitempty"`
	}
	return backup.Part{Archived: []string{"oauth_keys", "oauth_links"}, LeftOut: []string{"oauth_codes"}, Tables: []backup.AnyTable{
		mongodb.Table(s.keys, backup.SigningKeys,
			func(d key) backup.SigningKey {
				return backup.SigningKey{Number: d.Number, SignsFrom: d.From, PrivateKey: d.Sealed}
			},
			func(r backup.SigningKey) key { return key{r.Number, r.SignsFrom, r.PrivateKey} }),
		mongodb.Table(mongodb.As[wholeLink](s.links), backup.OutsideLogins,
			func(d wholeLink) backup.OutsideLogin { return backup.OutsideLogin(d) },
			func(r backup.OutsideLogin) wholeLink { return wholeLink(r) }),
	}}
}
