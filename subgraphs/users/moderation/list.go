package moderation

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
)

type record interface{ key() id.ID }

// list returns a page of one of the Store's lists, less what present leaves out. A position is an ID.
func list[R record, T any](
	ctx context.Context, request page.Request,
	read func(ctx context.Context, below id.ID, limit int) ([]R, error), present func(context.Context, []R) (map[id.ID]T, error),
) (page.Page[T], error) {
	var records []R // Of the current round.
	source := func(ctx context.Context, queries []page.Query) (_ [][]page.Entry, err error) {
		records, err = read(ctx, id.ID(queries[0].After), queries[0].Limit)
		entries := make([]page.Entry, len(records))
		for i, r := range records {
			entries[i] = page.Entry{Position: string(r.key()), ID: r.key()}
		}
		return [][]page.Entry{entries}, err
	}
	return page.Fill(ctx, "", request, source, page.ByID(func(ctx context.Context, _ []id.ID) (map[id.ID]T, error) {
		return present(ctx, records)
	}))
}
