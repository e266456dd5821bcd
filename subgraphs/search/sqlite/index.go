// Package sqlite owns the embedded search index, on FTS5.
package sqlite

import (
	"context"
	"embed"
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

// match returns the FTS5 expression for all the phrases and tags. Each is a quoted string, in which
// nothing is syntax.
func match(phrases []search.Phrase, tags []string) string {
	var clauses []string
	add := func(column, terms string) {
		clauses = append(clauses, column+`:"`+strings.ReplaceAll(terms, `"`, `""`)+`"`)
	}
	for _, phrase := range phrases {
		add("terms", strings.Join(phrase, " "))
	}
	for _, tag := range tags {
		add("tags", tag)
	}
	return strings.Join(clauses, " AND ")
}
