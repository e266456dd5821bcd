package plan

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
	"tidings/gateway/supergraph"
)

// A subscription is resumable if its field has this argument, and returns an object with this field.
const (
	afterArgument = "after"
	cursorField   = "cursor"
)

// Resumption is what a resumable subscription adds to its Plan.
type Resumption struct {
	// Cursor has the keys that lead to an event's cursor in the tree of data.
	// It is fetched whether or not the client selected it.
	Cursor []string
	// Plan is the same subscription, with Variable as its "after".
	Plan     *Plan
	Variable string
}

// resumable returns the "after" of a subscription's field and the "cursor" of its events, if it has both.
func resumable(graph *supergraph.Graph, op *operation.Operation, fields []*operation.Field) (*ast.ArgumentDefinition, *ast.FieldDefinition) {
	if op.Operation != ast.Subscription {
		return nil, nil
	}
	root := op.Root().Fields.ForName(fields[0].Name)
	if root == nil || root.Type.Elem != nil || graph.Public.Types[root.Type.Name()].Kind != ast.Object {
		return nil, nil
	}
	after, cursor := root.Arguments.ForName(afterArgument), graph.Public.Types[root.Type.Name()].Fields.ForName(cursorField)
	if after == nil || cursor == nil || len(cursor.Arguments) > 0 || !isText(graph, after.Type) || !isText(graph, cursor.Type) {
		return nil, nil
	}
	return after, cursor
}

func isText(graph *supergraph.Graph, t *ast.Type) bool {
	return t.Elem == nil && graph.Public.Types[t.NamedType].Kind == ast.Scalar && !slices.Contains([]string{"Int", "Float", "Boolean"}, t.NamedType)
}

// planWhole plans an operation without regard to @defer.
func planWhole(graph *supergraph.Graph, op *operation.Operation, fields []*operation.Field) (*Plan, error) {
	after, cursor := resumable(graph, op, fields)
	if after == nil {
		return newPlanner(graph, op).plan(fields, nil)
	}
	whole, err := planWithCursor(graph, op, *fields[0], cursor)
	if err != nil {
		return nil, err
	}
	name := afterArgument
	for op.VariableDefinitions.ForName(name) != nil {
		name += "_"
	}
	resumed, definition, root := *op, *op.OperationDefinition, *fields[0]
	resumed.OperationDefinition = &definition
	definition.VariableDefinitions = append(slices.Clone(op.VariableDefinitions), &ast.VariableDefinition{Variable: name, Type: after.Type})
	root.Arguments = append(
		slices.DeleteFunc(slices.Clone(root.Arguments), func(a *ast.Argument) bool { return a.Name == afterArgument }),
		&ast.Argument{Name: afterArgument, Value: &ast.Value{Kind: ast.Variable, Raw: name}})
	from, err := planWithCursor(graph, &resumed, root, cursor)
	if err != nil {
		return nil, err
	}
	whole.Resumption.Plan, whole.Resumption.Variable = from, name
	whole.Bytes += from.Bytes
	return whole, nil
}

// planWithCursor selects the cursor after the client's fields, and leaves it out of the response.
func planWithCursor(graph *supergraph.Graph, op *operation.Operation, root operation.Field, cursor *ast.FieldDefinition) (*Plan, error) {
	event := root.Type.Name()
	selected := root.Cases[event]
	root.Cases = map[string][]*operation.Field{
		event: append(slices.Clone(selected), &operation.Field{Alias: cursorField, Name: cursorField, Type: cursor.Type}),
	}
	p, err := newPlanner(graph, op).plan([]*operation.Field{&root}, nil)
	if err != nil {
		return nil, err
	}
	top := p.Response.Fields[0]
	p.Resumption = &Resumption{Cursor: []string{top.Source, top.Shape.Fields[len(selected)].Source}}
	top.Shape.Fields = top.Shape.Fields[:len(selected)]
	return p, nil
}
