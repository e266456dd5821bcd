// Package cost owns the estimate of how much an operation asks for, made
// before it runs. An object costs 1 and a leaf a tenth of that, and a list
// multiplies what is in it by its page size.
package cost

import (
	"math"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/operation"
)

const leavesInAnObject = 10

// Formula gives the cost of one operation for any variables.
type Formula struct {
	// terms each come after those that they hold, and the root is the last.
	terms    []term
	declared ast.VariableDefinitionList
}

// A term is a field that has a selection.
type term struct {
	count size
	cases []selection
}

type selection struct {
	leaves    int
	terms     []int
	arguments bulk
}

// Compile returns the formula of an operation's normalised fields.
func Compile(schema *ast.Schema, op *operation.Operation, fields []*operation.Field) *Formula {
	c := compiler{schema: schema, variables: op.VariableDefinitions, known: map[paged]int{}}
	root := c.selection(op.Root(), fields, nil)
	return &Formula{append(c.terms, term{count: size{assumed: 1}, cases: []selection{root}}), op.VariableDefinitions}
}

// Of returns the cost, which is at least 1.
func (f *Formula) Of(variables *jsontree.Value) int {
	// Counted in leaves. Floats cannot overflow, and are exact at any size that may run.
	costs := make([]float64, len(f.terms))
	lengths := longVariables(f.declared, variables)
	for i, t := range f.terms {
		var dearest float64
		for _, s := range t.cases {
			sum := float64(s.leaves + s.arguments.of(lengths)/bytesInAnObject*leavesInAnObject)
			for _, held := range s.terms {
				sum += costs[held]
			}
			dearest = max(dearest, sum)
		}
		costs[i] = min(t.count.of(variables)*(leavesInAnObject+dearest), math.MaxInt32*leavesInAnObject)
	}
	return max(1, int(math.Ceil(costs[len(costs)-1]/leavesInAnObject))-1) // The root itself is free.
}

type compiler struct {
	schema    *ast.Schema
	variables ast.VariableDefinitionList
	terms     []term
	known     map[paged]int // Types share fields, which would otherwise be walked once for each path.
}

// paged is a field, and the page size that a connection above it has passed down.
type paged struct {
	field *operation.Field
	page  *size
}

func (c *compiler) selection(on *ast.Definition, fields []*operation.Field, page *size) selection {
	var s selection
	for _, f := range fields {
		for _, given := range f.Arguments {
			s.arguments.add(given.Value)
		}
		if f.Cases == nil || strings.HasPrefix(f.Name, "__") { // Introspection has a limit of its own.
			s.leaves++
		} else {
			s.terms = append(s.terms, c.term(on.Fields.ForName(f.Name), paged{f, page}))
		}
	}
	return s
}

func (c *compiler) term(def *ast.FieldDefinition, at paged) int {
	if at.field.Type.Elem == nil {
		at.page = nil
	}
	if index, ok := c.known[at]; ok {
		return index
	}
	t, below := term{count: size{assumed: 1}}, pageSize(def, at.field, c.variables)
	switch {
	case at.field.Type.Elem == nil:
	case below != nil:
		t.count, below = *below, nil
	case at.page != nil:
		t.count = *at.page
	default:
		t.count = size{assumed: assumedList}
	}
	for name, fields := range at.field.Cases {
		t.cases = append(t.cases, c.selection(c.schema.Types[name], fields, below))
	}
	c.known[at], c.terms = len(c.terms), append(c.terms, t)
	return c.known[at]
}
