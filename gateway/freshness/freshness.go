// Package freshness owns what HTTP caches are told of a response, which it
// works out from the schema's @cacheControl and @vary hints.
package freshness

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
)

const unbounded = math.MaxInt

// Policy holds for every response to one operation.
type Policy struct {
	// Vary is the value of that header.
	Vary string

	maxAge  int
	private bool
}

// Of returns the strictest policy of any of an operation's normalised fields.
// The schema is the supergraph's full one, which has the hints.
func Of(schema *ast.Schema, root string, fields []*operation.Field, longest time.Duration) Policy {
	w := walk{schema: schema, policy: Policy{maxAge: unbounded}, seen: map[selected]bool{}}
	w.fields(root, fields, true)
	if w.policy.maxAge == unbounded {
		w.policy.maxAge = 0
	}
	w.policy.maxAge = min(w.policy.maxAge, int(longest/time.Second))
	slices.Sort(w.headers)
	w.policy.Vary = strings.Join(append([]string{"Accept", "Accept-Encoding", "Authorization"}, slices.Compact(w.headers)...), ", ")
	return w.policy
}

// CacheControl returns the value of that header. A public field can still
// answer each account differently, so an account's copy is always revalidated
// unless the schema has asked for a private lifetime.
func (p Policy) CacheControl(shareable bool) string {
	switch {
	case p.maxAge > 0 && p.private:
		return "private, max-age=" + strconv.Itoa(p.maxAge)
	case p.maxAge > 0 && shareable:
		return "public, max-age=" + strconv.Itoa(p.maxAge)
	default:
		return "private, no-cache"
	}
}

type selected struct {
	on    string
	field *operation.Field
}

type walk struct {
	schema  *ast.Schema
	policy  Policy
	headers []string
	seen    map[selected]bool
}

func (w *walk) fields(on string, fields []*operation.Field, root bool) {
	for _, f := range fields {
		def := w.schema.Types[on].Fields.ForName(f.Name)
		if def == nil || w.seen[selected{on, f}] { // __typename has no definition.
			continue
		}
		w.seen[selected{on, f}] = true
		w.restrict(def, root)
		for member, below := range f.Cases {
			w.fields(member, below, false)
		}
	}
}

// restrict applies a field's hint, which wins over its type's. A field that
// leads to other data is not cached unless a hint says that it may be.
func (w *walk) restrict(def *ast.FieldDefinition, root bool) {
	returned := w.schema.Types[def.Type.Name()]
	hint := func(name string) string {
		for _, directive := range slices.Concat(def.Directives, returned.Directives).ForNames("cacheControl") {
			if given := directive.Arguments.ForName(name); given != nil {
				return given.Value.Raw
			}
		}
		return ""
	}
	if maxAge, err := strconv.Atoi(hint("maxAge")); err == nil {
		w.policy.maxAge = min(w.policy.maxAge, maxAge)
	} else if root || returned.IsCompositeType() && hint("inheritMaxAge") != "true" {
		w.policy.maxAge = 0
	}
	w.policy.private = w.policy.private || hint("scope") == "PRIVATE"

	for _, directive := range def.Directives.ForNames("vary") {
		if headers := directive.Arguments.ForName("headers"); headers != nil {
			w.headers = append(w.headers, texts(headers.Value)...)
		}
	}
}

// texts reads a list of strings, for which one string may stand.
func texts(value *ast.Value) []string {
	if value.Kind != ast.ListValue {
		return []string{value.Raw}
	}
	var all []string
	for _, item := range value.Children {
		all = append(all, item.Value.Raw)
	}
	return all
}
