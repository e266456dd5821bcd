// Package ready owns the quick way of writing a subgraph's busiest objects. gqlgen takes about a
// microsecond and several allocations for each field, so it is asked only once for the fields that are the
// same for every viewer, and its bytes are kept as a fragment. The few fields that change from read to read,
// such as counts and viewer state, are written directly. gqlgen still answers all the others.
//
// Nothing here decides what a viewer may see: it is given objects that a service has just loaded and judged.
// A fragment is filed under the version of the object that it was made from. So a write needs to purge only the
// entity, and a fill that races that purge can only file the old bytes under the old version.
package ready

import (
	"context"
	"strconv"

	"github.com/99designs/gqlgen/graphql"

	"tidings/internal/id"
)

// Type says how to write the objects of one GraphQL type, which gqlgen binds to T.
type Type[T any] struct {
	Name string
	// Fields are those that are written on each read. Each must say what its resolver does.
	Fields map[string]Field[T]
	// Entity is nil for a type that has no key. A selection of its other fields is then left to gqlgen, whole.
	Entity *Entity[T]
}

// Entity says how gqlgen can be asked for some fields of an object.
type Entity[T any] struct {
	ID func(*T) id.ID
	// Load is the batch behind the entity resolver.
	Load func(context.Context, []id.ID) (map[id.ID]*T, error)
	// Fixed are the fields that depend only on the object's version and the device's class, as paths such
	// as "author" and "author.id". Given an argument, a field is not fixed.
	Fixed []string
	// Version also reports whether the object's fixed fields are, as it stands, the same for every viewer.
	Version func(*T) (version int64, shared bool)
	// Device, unless it is nil, returns the class of the caller's device, and a context in which
	// resolvers find that device without the viewer.
	Device func(context.Context) (_ context.Context, class string, _ error)
}

// Field compiles one field's value for a selection, or returns nil if it cannot.
type Field[T any] func(*compiler, graphql.CollectedField) shape[T]

// Text is a field that is a string, an ID or an enum.
func Text[T any, S ~string](get func(*T) S) Field[T] {
	return leaf(func(w *writer, object *T) { graphql.MarshalString(string(get(object))).MarshalGQL(&w.out) })
}

// Int is a field that is a whole number.
func Int[T any](get func(*T) int) Field[T] {
	return leaf(func(w *writer, object *T) {
		w.out.Write(strconv.AppendInt(w.out.AvailableBuffer(), int64(get(object)), 10))
	})
}

// Bool is a field that is true or false.
func Bool[T any](get func(*T) bool) Field[T] {
	return leaf(func(w *writer, object *T) { w.out.WriteString(strconv.FormatBool(get(object))) })
}

func leaf[T any](write shape[T]) Field[T] {
	return func(*compiler, graphql.CollectedField) shape[T] { return write }
}

// Object is a field that is an object, or null.
func Object[T, U any](t *Type[U], get func(*T) *U) Field[T] {
	return func(c *compiler, field graphql.CollectedField) shape[T] {
		write := compile(c, t, field.Selections)
		if write == nil {
			return nil
		}
		return func(w *writer, object *T) { write(w, get(object)) }
	}
}

// LoadedInt is a whole number that is read for all of a response's objects at once.
func LoadedInt[T, V any](key func(*T) id.ID, load func(context.Context, []id.ID) (map[id.ID]V, error), get func(V) int) Field[T] {
	return func(c *compiler, _ graphql.CollectedField) shape[T] {
		return later(c, func(ctx context.Context, objects []*T) ([][]byte, error) {
			keys, values := make([]id.ID, len(objects)), make([][]byte, len(objects))
			for i, object := range objects {
				keys[i] = key(object)
			}
			loaded, err := load(ctx, keys)
			for i, key := range keys {
				values[i] = strconv.AppendInt(nil, int64(get(loaded[key])), 10)
			}
			return values, err
		})
	}
}
