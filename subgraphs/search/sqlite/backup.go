package sqlite

import (
	"context"

	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store. All of the index is made again.
func (x *Index) Backup() backup.Part {
	return backup.Part{
		LeftOut: []string{"posts", "post_terms", "profiles", "profile_terms", "uses", "subjects"},
		Occupied: func(ctx context.Context) (bool, error) {
			_, found, err := sqlitedb.One(ctx, x.db, sqlitedb.Single[int], "SELECT 1 FROM profiles UNION ALL SELECT 1 FROM posts LIMIT 1")
			return found, err
		},
	}
}
