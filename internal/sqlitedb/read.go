package sqlitedb

import (
	"context"
	"database/sql"
	"fmt"

	"tidings/internal/backend"
	"tidings/internal/page"
)

// Reader is a DB, or a Tx, which also sees its own writes. Each distinct statement text stays
// prepared, so values belong in arguments and never in the text. Write a limit as LIMIT +?: without the
// plus, SQLite plans the statement again whenever it is bound.
type Reader interface {
	query(ctx context.Context, text string, args []any) (*sql.Rows, error)
	observer() backend.Observer
}

// Columns tells where the columns of a row go, as pointers into the value that is being read.
type Columns[T any] func(*T) []any

// Single is the Columns of a row that has one column.
func Single[T any](value *T) []any { return []any{value} }

// All returns every row of a query.
func All[T any](ctx context.Context, r Reader, columns Columns[T], text string, args ...any) (all []T, err error) {
	ended := r.observer().Start(ctx, "read", text)
	defer func() { ended(err) }()
	rows, err := r.query(ctx, text, args)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// One returns the first row of a query, or the zero value if it has none.
func One[T any](ctx context.Context, r Reader, columns Columns[T], text string, args ...any) (row T, found bool, err error) {
	all, err := All(ctx, r, columns, text, args...)
	if len(all) == 0 {
		return row, false, err
	}
	return all[0], true, err
}

// Map returns the rows of a query by their first column. columns describes the others.
func Map[K comparable, V any](ctx context.Context, r Reader, columns Columns[V], text string, args ...any) (map[K]V, error) {
	type pair struct {
		key   K
		value V
	}
	pairs, err := All(ctx, r, func(p *pair) []any { return append([]any{&p.key}, columns(&p.value)...) }, text, args...)
	if err != nil {
		return nil, err
	}
	found := make(map[K]V, len(pairs))
	for _, p := range pairs {
		found[p.key] = p.value
	}
	return found, nil
}

// Objects is Map for values that are handed on by pointer.
func Objects[K comparable, V any](ctx context.Context, r Reader, columns Columns[V], text string, args ...any) (map[K]*V, error) {
	return Map[K](ctx, r, func(object **V) []any {
		*object = new(V)
		return columns(*object)
	}, text, args...)
}

// Lists answers the queries of a page.Source in one statement, highest position first. members
// selects the columns position and id of the list whose owner is q.owner. Any args start at ?3.
func Lists(ctx context.Context, r Reader, members string, queries []page.Query, args ...any) ([][]page.Entry, error) {
	limit := 0
	for _, q := range queries {
		limit = max(limit, q.Limit)
	}
	lists, err := All(ctx, r, func(list *[]page.Entry) []any { return []any{JSON(list)} }, fmt.Sprintf(`
		SELECT (
			SELECT json_group_array(json_object('Position', position, 'ID', id) ORDER BY position DESC)
			FROM (SELECT position, id FROM (%s) WHERE position < q.after ORDER BY position DESC LIMIT +?2)
		)
		FROM (
			SELECT key, value ->> 'Owner' AS owner, coalesce(nullif(value ->> 'After', ''), char(127)) AS after
			FROM json_each(?1)
		) AS q
		ORDER BY q.key`, members), append([]any{JSON(&queries), limit}, args...)...)
	for i, list := range lists {
		lists[i] = list[:min(len(list), queries[i].Limit)]
	}
	return lists, err
}
