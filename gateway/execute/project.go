package execute

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/plan"
)

// respond appends the client's response.
func (r *run) respond(dst []byte) []byte {
	if limit := r.exceeded(); limit != nil {
		return append(limit.AppendTo(append(dst, `{"data":null,"errors":`...)), '}')
	}
	p := projection{out: append(dst, `{"data":`...), errors: r.errors, path: r.path[:0]}
	start := len(p.out)
	if !p.object(&r.data, r.plan.Response) || p.full {
		p.out = append(p.out[:start], "null"...)
		if p.full {
			p.errors = tooLarge()
		} else if len(p.errors) == 0 {
			p.errors = notFound()
		}
	}
	if len(p.errors) > 0 {
		p.out = p.errors.AppendTo(append(p.out, `,"errors":`...))
	}
	return append(p.out, '}')
}

// notFound explains null data, which GraphQL does not allow without an error.
func notFound() wire.Errors {
	return wire.Errorf(wire.NotFound, "Something that the response cannot do without was not found.")
}

// bubbles reports whether a null in these root fields reaches the top.
func (r *run) bubbles(shape *plan.Shape) bool {
	var p projection
	return !p.object(&r.data, shape)
}

// A projection writes the response in one pass. When a null bubbles, it cuts
// the output back to the start of the nearest nullable value.
type projection struct {
	out    []byte
	errors wire.Errors
	path   []segment
	sent   *sent // nil for a response in one piece
	full   bool  // it has passed maxResponseBytes, and writes no more
}

// value reports false if it must pass a null on to its parent.
//
// An absent value makes no error of its own. Either its fetch failed and said
// so, or its entity is missing or hidden, and those must look alike.
func (p *projection) value(v *jsontree.Value, f *plan.Field, t *ast.Type) bool {
	start := len(p.out)
	if p.full = p.full || start > maxResponseBytes; p.full {
		return false
	}
	// What one payload has made null, no later one may fill in.
	tracked := p.sent != nil && f.Shape != nil && !t.NonNull
	switch {
	case f.Withheld:
		p.fault("The value's type is not one that every subgraph sharing its field has.")
	case v == nil, tracked && p.sent.isNull(p.path):
	case v.Kind == jsontree.Null:
		if t.NonNull {
			p.fault("A field that cannot be null was null.")
		}
	case p.present(v, f, t):
		return true
	}
	if tracked {
		p.sent.nulls[place(p.path)] = true
	}
	p.out = append(p.out[:start], "null"...)
	return !t.NonNull
}

func (p *projection) present(v *jsontree.Value, f *plan.Field, t *ast.Type) bool {
	switch {
	case t.Elem != nil:
		if v.Kind == jsontree.Array {
			return p.list(v, f, t.Elem)
		}
	case f.Shape != nil:
		if v.Kind == jsontree.Object {
			return p.object(v, f.Shape)
		}
	case f.Hidden == nil || !slices.Contains(f.Hidden, v.Text()):
		p.out = v.AppendTo(p.out)
		return true
	}
	p.fault("The value does not fit the field's type.")
	return false
}

func (p *projection) list(v *jsontree.Value, f *plan.Field, elem *ast.Type) bool {
	p.out = append(p.out, '[')
	for i, item := 0, v.First; item != nil; i, item = i+1, item.Next {
		p.out = jsontree.AppendComma(p.out)
		if !p.child(segment{index: i}, item, f, elem) {
			return false
		}
	}
	p.out = append(p.out, ']')
	return true
}

func (p *projection) object(v *jsontree.Value, shape *plan.Shape) bool {
	if p.sent != nil {
		p.sent.owe(v, shape, p.path)
	}
	if shape.Cases != nil {
		typename := v.Get("__typename")
		if shape = shape.Cases[typename.Text()]; shape == nil {
			if typename != nil {
				p.fault("The value's type is not in the schema.")
			}
			return false
		}
	}
	p.out = append(p.out, '{')
	var member *jsontree.Value
	for i := range shape.Fields {
		f := &shape.Fields[i]
		if p.out = jsontree.AppendKey(p.out, f.Name); f.Source == "" {
			p.out = jsontree.AppendString(p.out, shape.Type)
			continue
		}
		if member = v.GetAfter(member, f.Source); plain(member, f) && !p.full && len(p.out) <= maxResponseBytes {
			p.out = append(p.out, member.Raw...)
		} else if !p.child(segment{key: f.Name}, member, f, f.Type) {
			return false
		}
	}
	p.out = append(p.out, '}')
	return true
}

// plain holds for most values: scalars that cannot be wrong, and so need no path.
func plain(v *jsontree.Value, f *plan.Field) bool {
	return v != nil && v.Kind != jsontree.Null && v.Raw != "" && f.Shape == nil && f.Type.Elem == nil && f.Hidden == nil && !f.Withheld
}

func (p *projection) child(at segment, v *jsontree.Value, f *plan.Field, t *ast.Type) bool {
	p.path = append(p.path, at)
	ok := p.value(v, f, t)
	p.path = p.path[:len(p.path)-1]
	return ok
}

// fault reports a bad value, unless an error at or below it has explained it.
func (p *projection) fault(message string) {
	err := wire.NewError(wire.Internal, message)
	err.Path = astPath(p.path)
	explained := slices.ContainsFunc(p.errors, func(other wire.Error) bool {
		return len(other.Path) >= len(err.Path) && slices.Equal(other.Path[:len(err.Path)], err.Path)
	})
	if !explained {
		p.errors = append(p.errors, err)
	}
}
