package cached

import (
	"context"

	"tidings/internal/id"
)

func (s store) Erase(ctx context.Context, ids []id.ID) error {
	return s.table.Erase(ctx, ids, func() error { return s.Store.Erase(ctx, ids) })
}
