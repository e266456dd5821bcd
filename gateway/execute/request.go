package execute

import (
	"bytes"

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
	variables := r.buffer[:0]
	variables = append(variables, '{')
	needed := false
	for i, batch := range fetch.Batches {
		start := len(r.recipients)
		if batch.Name == "" {
			eachObject(&r.data, batch.Targets[0].Path, func(object *jsontree.Value) {
				r.recipients = append(r.recipients, recipient{object: object})
			})
		} else {
			variables = r.representations(jsontree.AppendKey(variables, batch.Name), batch)
		}
		c.objects[i] = r.recipients[start:]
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
	variables = append(variables, '}')
	r.buffer = variables
	c.request = wire.Request{Query: fetch.Query, Variables: bytes.Clone(r.buffer)} // A subgraph may keep it.
	return c
}

// representations appends the list of a batch's distinct entities, and adds their objects to the recipients.
func (r *run) representations(dst []byte, batch *plan.Batch) []byte {
	clear(r.positions)
	dst = append(dst, '[')
	for _, target := range batch.Targets {
		eachObject(&r.data, target.Path, func(object *jsontree.Value) {
			if target.Type != "" && object.Get("__typename").Text() != target.Type || !hasKey(object, target) {
				return
			}
			var complete bool
			if r.text, complete = appendInput(r.text[:0], object, target.Representation, true); !complete {
				return
			}
			position, seen := r.positions[string(r.text)]
			if !seen {
				position = len(r.positions)
				r.positions[r.arena.String(r.text)] = position
				dst = append(jsontree.AppendComma(dst), r.text...)
			}
			r.recipients = append(r.recipients, recipient{object, position})
		})
	}
	return append(dst, ']')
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
