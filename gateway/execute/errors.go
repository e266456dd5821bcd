package execute

import (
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
	for _, err := range c.errors {
		err.Locations = nil // They point into the subgraph's query.
		for _, path := range c.pathsOf(err, places) {
			err.Path = clientPath(r.plan.Response, path)
			r.errors = append(r.errors, err)
		}
	}
}

// pathsOf returns where in the tree an error belongs. An entity's error belongs
// to every object that it was fetched for.
func (c *call) pathsOf(err wire.Error, places map[*jsontree.Value]ast.Path) []ast.Path {
	var paths []ast.Path
	for i, batch := range c.fetch.Batches {
		for _, to := range c.objects[i] {
			switch {
			case batch.Name == "" && len(err.Path) > 0:
				paths = append(paths, slices.Concat(places[to.object], err.Path))
			case len(err.Path) >= 2 && err.Path[0] == ast.PathName(batch.Name) && err.Path[1] == ast.PathIndex(to.entity):
				paths = append(paths, slices.Concat(places[to.object], err.Path[2:]))
			}
		}
	}
	if paths != nil {
		return paths
	}
	// The error is the whole call's, and is told once.
	if len(c.fetch.RootKeys) == 1 {
		return []ast.Path{append(slices.Clone(places[c.objects[0][0].object]), ast.PathName(c.fetch.RootKeys[0]))}
	}
	return []ast.Path{nil}
}

// locate notes the path of each object that eachObject would visit. Paths are
// worked out only when there are errors, so success does not pay for them.
func locate(v *jsontree.Value, keys []string, path ast.Path, places map[*jsontree.Value]ast.Path) {
	switch {
	case v.Is(jsontree.Array):
		for i, item := range elements(v) {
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
