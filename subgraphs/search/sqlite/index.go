// Package sqlite owns the embedded search index, on FTS5.
package sqlite

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tidings/internal/sqlitedb"
	"tidings/subgraphs/search"
)

//go:embed migrations
var migrations embed.FS

// Index implements search.Index.
type Index struct{ db *sqlitedb.DB }

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Index, error) {
	return &Index{db: db}, db.Migrate(ctx, "search", migrations, "migrations")
}

// put claims a slot for each document that is not out of date, and then fills the slots. Taking
// turns would have FTS5 write out a segment for every document.
func put[D any](ctx context.Context, db *sqlitedb.DB, documents []D,
	claim func(*sqlitedb.Tx, D) (slot int64, current bool, err error),
	fill func(*sqlitedb.Tx, int64, D) (changed int64, err error),
) error {
	return db.Write(ctx, func(tx *sqlitedb.Tx) error {
		claimed := make(map[int64]D, len(documents))
		for _, document := range documents {
			slot, current, err := claim(tx, document)
			if err != nil {
				return err
			}
			if current {
				claimed[slot] = document
			}
		}
		for _, slot := range slices.Sorted(maps.Keys(claimed)) {
			if _, err := fill(tx, slot, claimed[slot]); err != nil {
				return err
			}
		}
		return nil
	})
}

// clauses returns an FTS5 expression for each phrase and tag. Each is a quoted string, in which nothing is syntax.
func clauses(phrases []search.Phrase, tags []string) (all []string) {
	add := func(column, terms string) {
		all = append(all, column+`:"`+strings.ReplaceAll(terms, `"`, `""`)+`"`)
	}
	for _, phrase := range phrases {
		add("terms", strings.Join(phrase, " "))
	}
	for _, tag := range tags {
		add("tags", tag)
	}
	return all
}

// filter is the conditions of a statement, with their numbered arguments.
type filter struct {
	conditions []string
	args       []any
}

// bind adds an argument, and returns its placeholder.
func (f *filter) bind(value any) string {
	f.args = append(f.args, value)
	return "?" + strconv.Itoa(len(f.args))
}

// where adds a condition, whose every %[1]s stands for the value.
func (f *filter) where(condition string, value any) {
	f.conditions = append(f.conditions, fmt.Sprintf(condition, f.bind(value)))
}

func (f *filter) String() string { return " WHERE " + strings.Join(f.conditions, " AND ") }
