package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// String prints the fetches, numbered from 1, and then the response's shape.
// Of an operation that defers anything, it prints the plan in parts.
func (p *Plan) String() string {
	if p.Split != nil {
		return p.Split.String()
	}
	var b strings.Builder
	for i, fetch := range p.Fetches {
		fmt.Fprintf(&b, "%d. %s", i+1, fetch)
	}
	if p.First != nil {
		fmt.Fprintf(&b, "response%s %s\n", after(p.First.Needs), p.Response)
	} else {
		fmt.Fprintf(&b, "response %s\n", p.Response)
	}
	return b.String()
}

// String prints the subgraph, what the fetch waits for, its targets and its query.
func (f *Fetch) String() string {
	var b strings.Builder
	b.WriteString(cmp.Or(f.Subgraph, "introspection") + after(f.After) + "\n")
	for _, batch := range f.Batches {
		for _, target := range batch.Targets {
			path := strings.Join(target.Path, ".")
			if shape := target.Representation; shape != nil {
				fmt.Fprintf(&b, "   $%s = %s %s at %s\n", batch.Name, cmp.Or(target.Type, shape.Type), shape, path)
			} else if path != "" {
				fmt.Fprintf(&b, "   at %s\n", path)
			}
		}
	}
	if f.Query != "" {
		fmt.Fprintf(&b, "   %s\n", f.Query)
	}
	return b.String()
}

// String prints the shape like a selection set, in which "a: b" writes a from b.
func (s *Shape) String() string {
	parts := []string{"{"}
	for _, f := range s.Fields {
		if f.Source != "" && f.Source != f.Name {
			parts = append(parts, f.Name+":", f.Source)
		} else {
			parts = append(parts, f.Name)
		}
		if f.Shape != nil {
			parts = append(parts, f.Shape.String())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Cases)) {
		parts = append(parts, "... on", name, s.Cases[name].String())
	}
	for _, part := range s.Deferred {
		directive := "... @defer"
		if part.Label != nil {
			directive += fmt.Sprintf("(label: %q)", *part.Label)
		}
		parts = append(parts, directive+after(part.Needs), part.Shape.String())
	}
	return strings.Join(append(parts, "}"), " ")
}

func after(fetches []int) string {
	var b strings.Builder
	separator := " after "
	for _, before := range fetches {
		b.WriteString(separator + strconv.Itoa(before+1))
		separator = ", "
	}
	return b.String()
}
