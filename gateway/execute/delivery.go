package execute

import (
	"context"
	"slices"
	"strconv"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/plan"
)

// A delivery is a run whose response goes out in payloads, in the format of
// multipart/mixed; deferSpec=20220824.
type delivery struct {
	*run
	sent
	reports  reports
	begun    bool
	bytes    int // of deferred fragments
	queued   []*call
	inFlight map[string]int // by subgraph
}

// sent is what the payloads so far have left with the client.
type sent struct {
	pending []patch
	nulls   map[string]bool // the places of objects and lists that are null
}

// A patch is a part that is owed for one object.
type patch struct {
	*plan.Part
	object *jsontree.Value
	path   []segment
}

func newDelivery(r *run) *delivery {
	return &delivery{
		run: r, inFlight: map[string]int{},
		sent: sent{pending: []patch{{Part: r.plan.First, object: &r.data}}, nulls: map[string]bool{}},
	}
}

// sendable returns the calls to send now. Those of the first payload never wait.
func (d *delivery) sendable() (calls []*call) {
	candidates := slices.Concat(d.queued, d.ready())
	d.queued = nil
	for _, c := range candidates {
		if d.inFlight[c.fetch.Subgraph] < maxFetchesAtOnce || slices.Contains(d.plan.First.Needs, c.index) {
			d.inFlight[c.fetch.Subgraph]++
			calls = append(calls, c)
		} else {
			d.queued = append(d.queued, c)
		}
	}
	return calls
}

// take merges an answer, and keeps its errors for the payloads that need it.
func (d *delivery) take(ctx context.Context, c *call) {
	d.inFlight[c.fetch.Subgraph]--
	d.errors = nil
	d.receive(ctx, c)
	d.reports.add(c.index, d.errors)
}

// next returns the payload that is due, or nil if each must wait for a fetch.
func (d *delivery) next() []byte {
	if limit := d.exceeded(); limit != nil {
		return d.abort(limit)
	}
	due := slices.DeleteFunc(slices.Clone(d.pending), d.waits)
	if len(due) == 0 {
		return nil
	}
	d.pending = slices.DeleteFunc(d.pending, func(p patch) bool { return !d.waits(p) })
	out := []byte{'{'}
	if !d.begun {
		out = d.write(out, due[0])
	} else {
		out = d.increments(out, due)
	}
	if d.bytes > maxResponseBytes {
		return d.abort(tooLarge())
	}
	d.begun = true
	d.pending = slices.DeleteFunc(d.pending, func(p patch) bool { return d.underNull(p.path) })
	if len(out) == 1 && len(d.pending) > 0 {
		return d.next()
	}
	return append(strconv.AppendBool(jsontree.AppendKey(out, "hasNext"), len(d.pending) > 0), '}')
}

func (d *delivery) waits(p patch) bool {
	return slices.ContainsFunc(p.Needs, func(i int) bool { return d.progress[i] != finished })
}

// abort returns a last payload that has only errors.
func (d *delivery) abort(errs wire.Errors) []byte {
	out := []byte{'{'}
	if d.pending = nil; !d.begun {
		out = append(out, `"data":null`...)
	}
	return append(errs.AppendTo(jsontree.AppendKey(out, "errors")), `,"hasNext":false}`...)
}

// increments appends the member "incremental", unless it would be empty.
func (d *delivery) increments(out []byte, due []patch) []byte {
	bare := len(out)
	out = append(jsontree.AppendKey(out, "incremental"), '[')
	empty := len(out)
	for _, p := range due {
		switch {
		case d.bytes > maxResponseBytes || d.underNull(p.path):
		case selectsNothing(p):
			d.owe(p.object, p.Shape, p.path)
		default:
			start := len(out)
			out = d.write(append(jsontree.AppendComma(out), '{'), p)
			out = appendPath(jsontree.AppendKey(out, "path"), p.path)
			if p.Label != nil {
				out = jsontree.AppendString(jsontree.AppendKey(out, "label"), *p.Label)
			}
			out = append(out, '}')
			d.bytes += len(out) - start
		}
	}
	if len(out) == empty {
		return out[:bare]
	}
	return append(out, ']')
}

// selectsNothing holds for a fragment on another type, and for one that only
// wraps more deferred fragments.
func selectsNothing(p patch) bool {
	shape := p.Shape
	if shape.Cases != nil {
		shape = shape.Cases[p.object.Get("__typename").Text()]
	}
	return shape != nil && len(shape.Fields) == 0
}

// write appends the members "data" and "errors". A null bubbles no further
// than the patch, because the client already has its object.
func (d *delivery) write(out []byte, p patch) []byte {
	causes := d.reports.about(p)
	w := projection{out: jsontree.AppendKey(out, "data"), path: slices.Clone(p.path), errors: errorsOf(causes), sent: &d.sent}
	start, owed := len(w.out), len(d.pending)
	whole := w.object(p.object, p.Shape)
	if w.full {
		d.bytes = maxResponseBytes + 1
	}
	if !whole {
		w.out, d.pending = append(w.out[:start], "null"...), d.pending[:owed]
	}
	errs := append(d.tell(causes, p, whole), w.errors[len(causes):]...)
	if !whole && len(errs) == 0 {
		errs = notFound()
		errs[0].Path = astPath(p.path)
	}
	if len(errs) > 0 {
		return errs.AppendTo(jsontree.AppendKey(w.out, "errors"))
	}
	return w.out
}

// owe notes the fragments that are deferred on an object.
func (s *sent) owe(object *jsontree.Value, shape *plan.Shape, path []segment) {
	for _, part := range shape.Deferred {
		s.pending = append(s.pending, patch{part, object, slices.Clone(path)})
	}
}

// isNull reports whether an earlier payload has put a null at the path.
func (s *sent) isNull(path []segment) bool { return len(s.nulls) > 0 && s.nulls[place(path)] }

func (s *sent) underNull(path []segment) bool {
	for i := range path {
		if s.isNull(path[:i+1]) {
			return true
		}
	}
	return false
}
