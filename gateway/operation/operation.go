// Package operation owns a client's operation before it is planned: parsing,
// validation, the limits on its size, the checking of its variables, and its
// normal form, which has no fragments and no conditions.
package operation

import (
	"errors"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"tidings/gateway/internal/wire"
)

const maxErrors = 20

// Operation is a valid operation. It never changes, so requests can share it.
type Operation struct {
	*ast.OperationDefinition

	schema     *ast.Schema
	conditions []string // the variables that @skip, @include and @defer read
	defers     bool     // the document has a @defer
}

// Parse validates a document and picks one of its operations. Its error is a
// wire.Errors, as are all in this package.
func Parse(schema *ast.Schema, query, name string) (*Operation, error) {
	source := &ast.Source{Input: query}
	if err := checkTokens(source); err != nil {
		return nil, err
	}
	doc, err := parser.ParseQuery(source)
	if err != nil {
		var syntax *gqlerror.Error
		if !errors.As(err, &syntax) {
			syntax = gqlerror.Wrap(err)
		}
		return nil, located(wire.ParseFailed, gqlerror.List{syntax})
	}
	op := &Operation{schema: schema}
	rules := validationRules()
	rules.AddRule("Conditions", op.noteConditions)
	if errs := validator.ValidateWithRules(schema, doc, rules); len(errs) > 0 {
		return nil, located(wire.ValidationFailed, errs)
	}
	if err := checkOverlap(schema, doc); err != nil {
		return nil, err
	}
	if op.OperationDefinition, err = pick(doc.Operations, name); err != nil {
		return nil, err
	}
	return op, nil
}

func pick(operations ast.OperationList, name string) (*ast.OperationDefinition, error) {
	switch op := operations.ForName(name); {
	case op != nil:
		return op, nil
	case len(operations) == 0:
		return nil, wire.Errorf(wire.ValidationFailed, "The document has no operation.")
	case name == "":
		return nil, wire.Errorf(wire.ValidationFailed, "The document has several operations: choose one with operationName.")
	default:
		return nil, wire.Errorf(wire.ValidationFailed, "The document has no operation named %q.", name)
	}
}

func located(code string, list gqlerror.List) wire.Errors {
	var errs wire.Errors
	for _, found := range list[:min(len(list), maxErrors)] {
		err := wire.NewError(code, found.Message)
		err.Locations = found.Locations
		errs = append(errs, err)
	}
	return errs
}

// noteConditions rides on the validator's walk, and finds no fault.
func (op *Operation) noteConditions(events *validator.Events, _ validator.AddErrFunc) {
	events.OnDirective(func(_ *validator.Walker, directive *ast.Directive) {
		op.defers = op.defers || directive.Name == "defer"
		if value := condition(directive); value != nil && value.Kind == ast.Variable && !slices.Contains(op.conditions, value.Raw) {
			op.conditions = append(op.conditions, value.Raw)
		}
	})
}

// condition returns the "if" of a @skip, @include or @defer, if it has one.
func condition(directive *ast.Directive) *ast.Value {
	if arg := directive.Arguments.ForName("if"); arg != nil && (directive.Name == "skip" || directive.Name == "include" || directive.Name == "defer") {
		return arg.Value
	}
	return nil
}
