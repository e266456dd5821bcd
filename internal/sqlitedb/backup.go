package sqlitedb

import (
	"context"
	"database/sql/driver"
	"strings"
	"time"

	"tidings/internal/backup"
)

// Table returns the records that are the rows of a table, as they stand in some of its columns.
func Table[R any](db *DB, kind backup.Kind[R], table, columns string, fields Columns[R]) backup.Table[R] {
	return Mapped(db, kind, fields, "SELECT "+columns+" FROM "+table,
		"INSERT INTO "+table+" ("+columns+") VALUES (?"+strings.Repeat(", ?", strings.Count(columns, ","))+") ON CONFLICT DO NOTHING")
}

// Mapped returns the records that a query selects, and that some statements store. Those take the fields as ?1 and on.
func Mapped[R any](db *DB, kind backup.Kind[R], fields Columns[R], query string, statements ...string) backup.Table[R] {
	return backup.Table[R]{
		Kind: kind,
		Dump: func(ctx context.Context, emit func(R) error) error { return Each(ctx, db, fields, query, emit) },
		Load: func(ctx context.Context, records []R) error {
			return db.Write(ctx, func(tx *Tx) error {
				for i := range records {
					for _, statement := range statements {
						if _, err := tx.Exec(statement, fields(&records[i])...); err != nil {
							return err
						}
					}
				}
				return nil
			})
		},
	}
}

// KeyColumn returns the idempotency keys that a table has in its column idempotency_key, beside an id and an account.
func KeyColumn(db *DB, kind backup.Kind[backup.IdempotencyKey], table, account string) backup.Table[backup.IdempotencyKey] {
	return Mapped(db, kind, KeyFields,
		"SELECT "+account+", idempotency_key, id FROM "+table+" WHERE idempotency_key != ''",
		"UPDATE OR IGNORE "+table+" SET idempotency_key = ?2 WHERE id = ?3")
}

// KeyFields is the Columns of an account, its idempotency key and what that made.
func KeyFields(k *backup.IdempotencyKey) []any { return []any{&k.AccountID, &k.Key, &k.MadeID} }

// TimeOrZero is Time for a column that holds 0 where there is none.
func TimeOrZero(value *time.Time) Column { return optionalTime{timeColumn{value}} }

type optionalTime struct{ timeColumn }

func (c optionalTime) Value() (driver.Value, error) {
	if c.value.IsZero() {
		return int64(0), nil
	}
	return c.timeColumn.Value()
}

func (c optionalTime) Scan(source any) error {
	if source == int64(0) {
		return nil
	}
	return c.timeColumn.Scan(source)
}
