// Package backup owns the format in which a site's data is kept apart from any store: the kinds of
// record, the archive that holds them, and the way in which a store gives and takes its own.
package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Format is the version of the archive and of its records. A reader refuses a kind or a field that it
// does not know, since it would lose that, so adding either raises the number. Older formats stay readable.
const Format = 1

// loadBatch is the most records that a store is given at once.
const loadBatch = 2000

// Store is a back end that takes part in backups.
type Store interface {
	Backup() Part
}

// Part is one store's share of a backup.
type Part struct {
	Tables []AnyTable
	// Archived names the tables, collections or labels that its records fill, and LeftOut all its others.
	Archived, LeftOut []string
	// Occupied, if set, tells whether a store that is left out has data, which would be in a restore's way.
	Occupied func(context.Context) (bool, error)
}

// Kind names records of type R in an archive.
type Kind[R any] string

// Table is where one store keeps the records of a kind.
type Table[R any] struct {
	Kind Kind[R]
	// Dump gives every record to emit, without holding them all, and returns any error of emit's.
	Dump func(ctx context.Context, emit func(R) error) error
	// Load adds records. It may be given them again, and all those of earlier kinds have been loaded.
	Load func(ctx context.Context, records []R) error
}

// AnyTable is a Table of any kind.
type AnyTable interface {
	name() string
	dump(ctx context.Context, emit func(record any) error) error
	load(ctx context.Context, lines io.Reader, advance func(int)) (records int, err error)
}

func (t Table[R]) name() string { return string(t.Kind) }

func (t Table[R]) dump(ctx context.Context, emit func(any) error) error {
	return t.Dump(ctx, func(record R) error { return emit(record) })
}

func (t Table[R]) load(ctx context.Context, lines io.Reader, advance func(int)) (records int, _ error) {
	decoder := json.NewDecoder(lines)
	decoder.DisallowUnknownFields()
	for {
		var batch []R
		for len(batch) < loadBatch {
			var record R
			if err := decoder.Decode(&record); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return 0, damaged("one of its %s cannot be read: %v", t.Kind, err)
			}
			batch = append(batch, record)
		}
		if len(batch) == 0 {
			return records, nil
		}
		if err := t.Load(ctx, batch); err != nil {
			return 0, fmt.Errorf("restore the %s: %w", t.Kind, err)
		}
		records += len(batch)
		advance(len(batch))
	}
}

// Preparing returns the parts with a step through which the records of a kind go before they are loaded.
func Preparing[R any](parts []Part, kind Kind[R], prepare func(context.Context, []R) ([]R, error)) []Part {
	return replacing(parts, kind, func(t Table[R]) Table[R] {
		return Table[R]{Kind: kind, Dump: t.Dump, Load: func(ctx context.Context, records []R) error {
			records, err := prepare(ctx, records)
			if err != nil {
				return err
			}
			return t.Load(ctx, records)
		}}
	})
}

// Watching returns the parts with a function that is shown each record of a kind as it is dumped.
func Watching[R any](parts []Part, kind Kind[R], watch func(R)) []Part {
	return replacing(parts, kind, func(t Table[R]) Table[R] {
		return Table[R]{Kind: kind, Load: t.Load, Dump: func(ctx context.Context, emit func(R) error) error {
			return t.Dump(ctx, func(record R) error {
				watch(record)
				return emit(record)
			})
		}}
	})
}

func replacing[R any](parts []Part, kind Kind[R], replace func(Table[R]) Table[R]) []Part {
	return Map(parts, func(part Part) Part {
		part.Tables = Map(part.Tables, func(table AnyTable) AnyTable {
			if t, ok := table.(Table[R]); ok && t.Kind == kind {
				return replace(t)
			}
			return table
		})
		return part
	})
}

// Progress is told of the start of each stage, and returns a function to tell of each advance. A total of 0 is unknown.
type Progress func(stage string, total int) (advance func(int))

// arrange returns one table for each kind, in the order of an archive.
func arrange(parts []Part) ([]AnyTable, error) {
	byName := map[string]AnyTable{}
	for _, part := range parts {
		for _, table := range part.Tables {
			byName[table.name()] = table
		}
	}
	tables := catalog(func(string) {})
	for i, kind := range tables {
		if tables[i] = byName[kind.name()]; tables[i] == nil {
			return nil, fmt.Errorf("no store keeps the %s", kind.name())
		}
	}
	return tables, nil
}

// Map converts each of some values, as between records and their stored forms.
func Map[A, B any](values []A, convert func(A) B) []B {
	converted := make([]B, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}
