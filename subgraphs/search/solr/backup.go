package solr

import (
	"context"

	"tidings/internal/backup"
)

// Backup implements backup.Store. All of the index is made again.
func (x *Index) Backup() backup.Part {
	return backup.Part{Occupied: func(ctx context.Context) (bool, error) {
		found, err := x.documents.call(ctx, form("select", newSelection(x.site, 1).params, readTimeout))
		return len(found.Response.Docs) > 0, err
	}}
}
