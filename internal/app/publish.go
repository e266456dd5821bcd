package app

import (
	"context"
	"fmt"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"tidings/gateway"
	"tidings/gateway/operation"
	"tidings/gateway/supergraph"
	"tidings/internal/control"
	"tidings/subgraphs/users/partners"
)

// maxDocumentBytes is the most that a request could carry.
const maxDocumentBytes = 1 << 20

func (a *App) publish(ctx context.Context, name string, task control.Publish) (string, error) {
	documents, err := partners.ParseManifest(task.Manifest)
	if err != nil {
		return "", err
	}
	sdl, schema, err := a.servedSchema()
	if err != nil {
		return "", err
	}
	subgraphs := map[string]gateway.Subgraph{}
	for name, url := range a.config.Subgraphs {
		subgraphs[name] = gateway.Remote(url, forward)
	}
	planner, err := gateway.New(gateway.Config{Supergraph: sdl, Subgraphs: subgraphs, MaxCost: a.config.Routing.MaxCost})
	if err != nil {
		return "", err
	}
	defer planner.Close()
	outcome, err := a.services.partners.Publish(ctx, name, documents, task.Replace, func(text string) (partners.Operation, error) {
		return a.inspect(planner, schema, text)
	})
	return fmt.Sprintf("Published to %s: %d added, %d withdrawn, %d in all.", name, outcome.Added, outcome.Removed, outcome.Total), err
}

// servedSchema returns the supergraph, and what clients see of it.
func (a *App) servedSchema() (sdl string, public *ast.Schema, err error) {
	if sdl, err = ReadSupergraph(a.config.Supergraph); err != nil {
		return "", nil, err
	}
	if public, err = publicSchema(sdl); err != nil {
		return "", nil, fmt.Errorf("%s: %w", a.config.Supergraph, err)
	}
	return sdl, public, nil
}

// publicSchema takes a supergraph, or a schema that is public already.
func publicSchema(sdl string) (*ast.Schema, error) {
	schema, err := gqlparser.LoadSchema(&ast.Source{Name: "schema", Input: sdl})
	if err != nil || schema.Types["join__Graph"] == nil {
		return schema, err
	}
	graph, err := supergraph.Load(sdl)
	if err != nil {
		return nil, err
	}
	return graph.Public, nil
}

// inspect is a partners.Inspector. Its fields are all that any variables could select.
func (a *App) inspect(planner *gateway.Gateway, schema *ast.Schema, text string) (found partners.Operation, err error) {
	if len(text) > maxDocumentBytes {
		return found, fmt.Errorf("it is longer than %d MB", maxDocumentBytes>>20)
	}
	// Only to name it. The gateway says what is wrong with a document that does not parse.
	if doc, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, maxDocumentBytes/16); err == nil && len(doc.Operations) > 0 {
		if found.Name = doc.Operations[0].Name; len(doc.Operations) > 1 {
			return found, fmt.Errorf("it has %d operations, and each needs an id of its own", len(doc.Operations))
		}
	}
	if _, err := planner.Plan(text, ""); err != nil {
		return found, err
	}
	op, err := operation.Parse(schema, text, "")
	if err != nil {
		return found, err
	}
	found.Kind = string(op.Operation)
	var fields []string
	for _, field := range selected(op.SelectionSet, false) {
		fields = append(fields, field.Name)
	}
	found.Needs = a.needs(found.Kind, fields)
	return found, nil
}

// selected returns the fields of a valid selection, through its fragments, in a fixed order. With
// deep, it also returns all those below them.
func selected(set ast.SelectionSet, deep bool) (fields []*ast.Field) {
	spread := map[string]bool{}
	var walk func(ast.SelectionSet)
	walk = func(set ast.SelectionSet) {
		for _, selection := range set {
			switch s := selection.(type) {
			case *ast.Field:
				if fields = append(fields, s); deep {
					walk(s.SelectionSet)
				}
			case *ast.InlineFragment:
				walk(s.SelectionSet)
			case *ast.FragmentSpread:
				if !spread[s.Name] {
					spread[s.Name] = true
					walk(s.Definition.SelectionSet)
				}
			}
		}
	}
	walk(set)
	return fields
}
