package execute

import (
	"iter"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/plan"
)

// report adds a call's errors to the response, at the client's paths.
func (r *run) report(c *call) {
	places := map[*jsontree.Value]ast.Path{}
	for _, batch := range c.fetch.Batches {
		for _, target := range batch.Targets {
			locate(&r.data, target.Path, nil, places)
		}
	}
	owners := c.owners()
	for _, err := range c.errors {
		err.Locations = nil // They point into the subgraph's query.
		for path := range c.pathsOf(err, owners, places) {
			err.Path = clientPath(r.plan.Response, path)
			if r.held += len(err.Message) + len(err.Extensions) + len(place(segments(err.Path))); r.held > maxResponseBytes {
				return
			}
			r.errors = append(r.errors, err)
		}
	}
}

// An origin is how an error's path starts: with a batch and an entity in it, or, for root fields, with nothing.
type origin struct{ batch, entity ast.PathElement }

// owners returns the objects that each origin was fetched for.
func (c *call) owners() map[origin][]*jsontree.Value {
	owners := map[origin][]*jsontree.Value{}
	for i, batch := range c.fetch.Batches {
		for _, to := range c.objects[i] {
			var from origin
			if batch.Name != "" {
				from = origin{ast.PathName(batch.Name), ast.PathIndex(to.entity)}
			}
			owners[from] = append(owners[from], to.object)
		}
	}
	return owners
}

// pathsOf yields where in the tree an error belongs. An entity's error belongs
// to every object that it was fetched for.
func (c *call) pathsOf(err wire.Error, owners map[origin][]*jsontree.Value, places map[*jsontree.Value]ast.Path) iter.Seq[ast.Path] {
	objects, below := owners[origin{}], err.Path
	if len(below) >= 2 && owners[origin{below[0], below[1]}] != nil {
		objects, below = owners[origin{below[0], below[1]}], below[2:]
	}
	if objects == nil || len(err.Path) == 0 {
		return slices.Values([]ast.Path{c.path(places)})
	}
	return func(yield func(ast.Path) bool) {
		for _, object := range objects {
			if !yield(slices.Concat(places[object], below)) {
				return
			}
		}
	}
}

// path returns where an error of the whole call is told, once.
func (c *call) path(places map[*jsontree.Value]ast.Path) ast.Path {
	if len(c.fetch.RootKeys) == 1 {
		return append(slices.Clone(places[c.objects[0][0].object]), ast.PathName(c.fetch.RootKeys[0]))
	}
	return nil
}

// locate notes the path of each object that eachObject would visit. Paths are
// worked out only when there are errors, so success does not pay for them.
func locate(v *jsontree.Value, keys []string, path ast.Path, places map[*jsontree.Value]ast.Path) {
	switch {
	case v.Is(jsontree.Array):
		for i, item := 0, v.First; item != nil; i, item = i+1, item.Next {
			locate(item, keys, append(path, ast.PathIndex(i)), places)
		}
	case !v.Is(jsontree.Object):
	case len(keys) == 0:
		places[v] = slices.Clone(path)
	default:
		locate(v.Get(keys[0]), keys[1:], append(path, ast.PathName(keys[0])), places)
	}
}

// clientPath renames a path in the tree to the client's keys. It stops short of
// a field that the client did not ask for.
func clientPath(shape *plan.Shape, path ast.Path) ast.Path {
	var renamed ast.Path
	shapes := []*plan.Shape{shape}
	for _, element := range path {
		if key, ok := element.(ast.PathName); ok {
			var fields []*plan.Field
			for _, shape := range shapes {
				fields = appendFieldsFrom(fields, shape, string(key))
			}
			if fields == nil {
				break
			}
			element, shapes = ast.PathName(fields[0].Name), nil
			for _, f := range fields {
				if f.Shape != nil && !slices.Contains(shapes, f.Shape) {
					shapes = append(shapes, f.Shape)
				}
			}
		}
		renamed = append(renamed, element)
	}
	return renamed
}

// appendFieldsFrom appends the fields that read a key, in any case or deferred part.
func appendFieldsFrom(fields []*plan.Field, shape *plan.Shape, source string) []*plan.Field {
	for i := range shape.Fields {
		if shape.Fields[i].Source == source {
			fields = append(fields, &shape.Fields[i])
		}
	}
	for _, member := range shape.Cases {
		fields = appendFieldsFrom(fields, member, source)
	}
	for _, part := range shape.Deferred {
		fields = appendFieldsFrom(fields, part.Shape, source)
	}
	return fields
}
