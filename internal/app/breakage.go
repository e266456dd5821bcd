package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
	"tidings/internal/control"
	"tidings/subgraphs/users/partners"
)

// checkSchema finds the operations, of partners that are not revoked, that a schema would break.
func (a *App) checkSchema(ctx context.Context, sdl string) (string, error) {
	next, err := publicSchema(sdl)
	if err != nil {
		return "", fmt.Errorf("the file is neither a public schema nor a supergraph: %w", err)
	}
	if next.Query == nil {
		return "", errors.New("the schema has no query type")
	}
	_, served, err := a.servedSchema()
	if err != nil {
		return "", err
	}
	all, err := a.services.partners.List(ctx)
	if err != nil {
		return "", err
	}
	var check control.SchemaCheck
	for _, partner := range slices.DeleteFunc(all, partners.Partner.Revoked) {
		documents, err := a.services.partners.Documents(ctx, partner)
		if err != nil {
			return "", err
		}
		check.Checked += len(documents)
		for _, document := range documents {
			if err := breakage(served, next, document.Text); err != nil {
				check.Broken = append(check.Broken, fmt.Sprintf("%s: %s: %v", partner.Name, document, err))
			}
		}
	}
	return control.JSON(check)
}

// breakage returns why an operation would be refused by the next schema, or get an answer that the
// served one rules out.
func breakage(served, next *ast.Schema, text string) error {
	after, err := operation.Parse(next, text, "")
	if err != nil {
		return err
	}
	if before, err := operation.Parse(served, text, ""); err == nil {
		return retyped(selected(before.SelectionSet, true), selected(after.SelectionSet, true))
	}
	return nil
}

// retyped compares the same fields, as two schemas define them.
func retyped(before, after []*ast.Field) error {
	for i, field := range before {
		if was, is := field.Definition.Type, after[i].Definition.Type; !is.IsCompatible(was) {
			return fmt.Errorf("%s.%s changes from %s to %s", field.ObjectDefinition.Name, field.Name, was, is)
		}
	}
	return nil
}
