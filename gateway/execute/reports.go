package execute

import (
	"slices"

	"tidings/gateway/internal/wire"
	"tidings/gateway/plan"
)

// A report is a fetch's error, waiting for the payload that it explains.
type report struct {
	wire.Error
	fetch int
	told  bool
}

// reports are indexed by place, so that a patch looks only at its own.
type reports struct {
	at, below map[string][]*report
}

func (r *reports) add(fetch int, errs wire.Errors) {
	if r.at == nil && len(errs) > 0 {
		r.at, r.below = map[string][]*report{}, map[string][]*report{}
	}
	for _, err := range errs {
		entry, path := &report{Error: err, fetch: fetch}, segments(err.Path)
		for i := range path {
			above := place(path[:i])
			r.below[above] = append(r.below[above], entry)
		}
		r.at[place(path)] = append(r.at[place(path)], entry)
	}
}

// about returns the errors of a patch's fetches that lie above, at or below its object.
func (r *reports) about(p patch) []*report {
	if r.at == nil {
		return nil
	}
	var found []*report
	for i := range len(p.path) + 1 {
		found = append(found, r.at[place(p.path[:i])]...)
	}
	return slices.DeleteFunc(append(found, r.below[place(p.path)]...), func(entry *report) bool { return !slices.Contains(p.Needs, entry.fetch) })
}

// tell picks the errors to send with a patch that has just been written. Each
// is told once, with its field or with the null that it caused; but a patch
// that has failed repeats them rather than give no reason.
func (d *delivery) tell(causes []*report, p patch, whole bool) wire.Errors {
	var news []*report
	for _, entry := range causes {
		path := segments(entry.Path)
		if !entry.told && (!whole || len(path) <= len(p.path) || shows(p.Shape, path[len(p.path):]) || d.underNull(path)) {
			entry.told, news = true, append(news, entry)
		}
	}
	if !whole && news == nil {
		return errorsOf(causes)
	}
	return errorsOf(news)
}

// shows reports whether a shape, without what it defers, has the field at a path.
func shows(shape *plan.Shape, path []segment) bool {
	for len(path) > 0 && path[0].key == "" {
		path = path[1:]
	}
	if len(path) == 0 || shape == nil {
		return len(path) == 0
	}
	for _, member := range shape.Cases {
		if shows(member, path) {
			return true
		}
	}
	return slices.ContainsFunc(shape.Fields, func(f plan.Field) bool { return f.Name == path[0].key && shows(f.Shape, path[1:]) })
}

func errorsOf(entries []*report) wire.Errors {
	var errs wire.Errors
	for _, entry := range entries {
		errs = append(errs, entry.Error)
	}
	return errs
}
