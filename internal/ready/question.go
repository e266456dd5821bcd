package ready

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unique"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
)

// representations names the variable of a question's entities.
const representations = "_ready"

var errNoAnswer = errors.New("the executor has not answered for each entity")

// A question asks gqlgen for some fields of entities that are already loaded.
type question[T any] struct {
	renderer  *Renderer
	of        *Type[T]
	query     unique.Handle[string] // Operations that make the same selection share its fragments.
	variables ast.VariableDefinitionList
}

func newQuestion[T any](c *compiler, t *Type[T], fields ast.SelectionSet) *question[T] {
	q := &question[T]{renderer: c.Renderer, of: t}
	for _, definition := range c.operation.Operation.VariableDefinitions {
		if slices.ContainsFunc(fields, func(s ast.Selection) bool { return uses(s, definition.Variable) }) {
			q.variables = append(q.variables, definition)
		}
	}
	entities := &ast.Field{
		Name: "_entities", Alias: "_entities",
		Arguments:    ast.ArgumentList{{Name: "representations", Value: &ast.Value{Kind: ast.Variable, Raw: representations}}},
		SelectionSet: ast.SelectionSet{&ast.InlineFragment{TypeCondition: t.Name, SelectionSet: fields}},
	}
	declared := &ast.VariableDefinition{Variable: representations, Type: ast.NonNullListType(ast.NonNullNamedType("_Any", nil), nil)}
	var text strings.Builder
	formatter.NewFormatter(&text).FormatQueryDocument(&ast.QueryDocument{Operations: ast.OperationList{{
		Operation: ast.Query, VariableDefinitions: append(ast.VariableDefinitionList{declared}, q.variables...), SelectionSet: ast.SelectionSet{entities},
	}}})
	q.query = unique.Make(text.String())
	return q
}

func uses(selection ast.Selection, variable string) bool {
	below := func(s ast.Selection) bool { return uses(s, variable) }
	if fragment, ok := selection.(*ast.InlineFragment); ok {
		return slices.ContainsFunc(fragment.SelectionSet, below)
	}
	field := selection.(*ast.Field) // The document is plain.
	return slices.ContainsFunc(field.SelectionSet, below) ||
		slices.ContainsFunc(field.Arguments, func(a *ast.Argument) bool { return refersTo(a.Value, variable) })
}

func refersTo(value *ast.Value, variable string) bool {
	return value.Kind == ast.Variable && value.Raw == variable ||
		slices.ContainsFunc(value.Children, func(child *ast.ChildValue) bool { return refersTo(child.Value, variable) })
}

// ask returns each object's members, without their braces.
func (q *question[T]) ask(ctx context.Context, objects []*T) ([][]byte, error) {
	keys := make([]any, len(objects))
	for i, object := range objects {
		keys[i] = map[string]any{"__typename": q.of.Name, "id": string(q.of.Entity.ID(object))}
	}
	variables := map[string]any{representations: keys}
	for _, definition := range q.variables {
		if value, given := graphql.GetOperationContext(ctx).Variables[definition.Variable]; given {
			variables[definition.Variable] = value
		}
	}
	data, err := q.renderer.execute(ctx, q.query.Value(), variables, objects)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Entities []json.RawMessage `json:"_entities"`
	}
	if err := json.Unmarshal(data, &answer); err != nil || len(answer.Entities) != len(objects) {
		return nil, errNoAnswer
	}
	members := make([][]byte, len(objects))
	for i, entity := range answer.Entities {
		if entity[0] != '{' {
			return nil, errNoAnswer
		}
		members[i] = entity[1 : len(entity)-1]
	}
	return members, nil
}
