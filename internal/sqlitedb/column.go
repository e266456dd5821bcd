package sqlitedb

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// Column is a value that can be both written and read.
type Column interface {
	sql.Scanner
	driver.Valuer
}

// JSON binds or scans the value as JSON text. With json_each it also passes a batch as one
// argument: WHERE id IN (SELECT value FROM json_each(?)).
func JSON[T any](value *T) Column { return jsonColumn[T]{value} }

type jsonColumn[T any] struct{ value *T }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	if string(text) == "null" && reflect.TypeFor[T]().Kind() == reflect.Slice {
		return "[]", nil // json_each reads null as one row.
	}
	return string(text), err
}

func (c jsonColumn[T]) Scan(source any) error {
	text, ok := source.(string)
	if !ok {
		return fmt.Errorf("want JSON text, got %T", source)
	}
	return json.Unmarshal([]byte(text), c.value)
}

// Time binds or scans the value as milliseconds since the Unix epoch.
func Time(value *time.Time) Column { return timeColumn{value} }

type timeColumn struct{ value *time.Time }

func (c timeColumn) Value() (driver.Value, error) { return c.value.UnixMilli(), nil }

func (c timeColumn) Scan(source any) error {
	millis, ok := source.(int64)
	if !ok {
		return fmt.Errorf("want milliseconds, got %T", source)
	}
	*c.value = time.UnixMilli(millis).UTC()
	return nil
}
