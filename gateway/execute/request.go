package execute

import (
	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/plan"
)

// A call is a fetch in one run: what is asked, for which objects, and the answer.
type call struct {
	index   int
	fetch   *plan.Fetch
	request wire.Request
	objects [][]recipient // for each batch
	answer
}

// A recipient is an object in the tree, and the position of its entity in the batch.
type recipient struct {
	object *jsontree.Value
	entity int
}

// prepare builds the request, or returns nil if the tree has no object for it.
func (r *run) prepare(index int) *call {
	fetch := r.plan.Fetches[index]
	c := &call{index: index, fetch: fetch, objects: make([][]recipient, len(fetch.Batches))}
	variables := append(make([]byte, 0, 256), '{')
	needed := false
	for i, batch := range fetch.Batches {
		if batch.Name == "" {
			eachObject(&r.data, batch.Targets[0].Path, func(object *jsontree.Value) {
				c.objects[i] = append(c.objects[i], recipient{object: object})
			})
		} else {
			variables, c.objects[i] = r.representations(jsontree.AppendKey(variables, batch.Name), batch)
		}
		needed = needed || len(c.objects[i]) > 0
	}
	if !needed {
		return nil
	}
	for _, name := range fetch.Variables {
		if value := r.variables.Get(name); value != nil {
			variables = value.AppendTo(jsontree.AppendKey(variables, name))
		}
	}
	c.request = wire.Request{Query: fetch.Query, Variables: append(variables, '}')}
	return c
}

// representations appends the list of a batch's distinct entities.
func (r *run) representations(dst []byte, batch *plan.Batch) ([]byte, []recipient) {
	var recipients []recipient
	var text []byte
	positions := map[string]int{}
	dst = append(dst, '[')
	for _, target := range batch.Targets {
		eachObject(&r.data, target.Path, func(object *jsontree.Value) {
			if target.Type != "" && object.Get("__typename").Text() != target.Type || !hasKey(object, target) {
				return
			}
			var complete bool
			if text, complete = appendInput(text[:0], object, target.Representation, true); !complete {
				return
			}
			position, seen := positions[string(text)]
			if !seen {
				position = len(positions)
				positions[string(text)] = position
				dst = append(jsontree.AppendComma(dst), text...)
			}
			recipients = append(recipients, recipient{object, position})
		})
	}
	return append(dst, ']'), recipients
}

// eachObject visits the objects at a path, through any lists on the way.
func eachObject(v *jsontree.Value, path []string, visit func(*jsontree.Value)) {
	switch {
	case v.Is(jsontree.Array):
		for item := v.First; item != nil; item = item.Next {
			eachObject(item, path, visit)
		}
	case !v.Is(jsontree.Object):
	case len(path) == 0:
		visit(v)
	default:
		eachObject(v.Get(path[0]), path[1:], visit)
	}
}

func hasKey(object *jsontree.Value, target plan.Target) bool {
	for _, f := range target.Representation.Fields[:target.KeyFields] {
		if f.Source == "" || !object.Get(f.Source).IsNull() {
			return true
		}
	}
	return false
}

// appendInput appends part of a representation. It reports false if a field is
// absent, as when the fetch that should have brought it failed.
func appendInput(dst []byte, v *jsontree.Value, shape *plan.Shape, named bool) (_ []byte, complete bool) {
	if shape == nil || v.IsNull() {
		return v.AppendTo(dst), v != nil
	}
	if v.Is(jsontree.Array) {
		dst = append(dst, '[')
		for item := v.First; item != nil; item = item.Next {
			if dst, complete = appendInput(jsontree.AppendComma(dst), item, shape, false); !complete {
				return dst, false
			}
		}
		return append(dst, ']'), true
	}
	if shape.Cases != nil {
		if shape, named = shape.Cases[v.Get("__typename").Text()], true; shape == nil {
			return dst, false
		}
	}
	dst = append(dst, '{')
	if named {
		dst = jsontree.AppendString(jsontree.AppendKey(dst, "__typename"), shape.Type)
	}
	for _, f := range shape.Fields {
		switch {
		case f.Source != "":
			if dst, complete = appendInput(jsontree.AppendKey(dst, f.Name), v.Get(f.Source), f.Shape, false); !complete {
				return dst, false
			}
		case !named:
			dst = jsontree.AppendString(jsontree.AppendKey(dst, f.Name), shape.Type)
		}
	}
	return append(dst, '}'), true
}
