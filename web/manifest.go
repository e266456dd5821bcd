package web

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

// manifest returns Apollo's manifest of persisted queries for a file of operations and fragments. It does
// what an app's build would: each operation becomes a document of its own, whose id is its hash.
func manifest(text string) ([]byte, error) {
	all, err := parser.ParseQuery(&ast.Source{Name: "operations.graphql", Input: text})
	if err != nil {
		return nil, err
	}
	type operation struct {
		ID   string        `json:"id"`
		Name string        `json:"name"`
		Type ast.Operation `json:"type"`
		Body string        `json:"body"`
	}
	var operations []operation
	for _, op := range all.Operations {
		document := &ast.QueryDocument{Operations: ast.OperationList{op}}
		addFragments(document, op.SelectionSet, all.Fragments)
		var body strings.Builder
		formatter.NewFormatter(&body, formatter.WithIndent("")).FormatQueryDocument(document)
		operations = append(operations, operation{fmt.Sprintf("%x", sha256.Sum256([]byte(body.String()))), op.Name, op.Operation, body.String()})
	}
	return json.Marshal(struct {
		Format     string      `json:"format"`
		Version    int         `json:"version"`
		Operations []operation `json:"operations"`
	}{"apollo-persisted-query-manifest", 1, operations})
}

// addFragments gives a document the fragments that a selection spreads, at any depth.
func addFragments(document *ast.QueryDocument, set ast.SelectionSet, from ast.FragmentDefinitionList) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			addFragments(document, s.SelectionSet, from)
		case *ast.InlineFragment:
			addFragments(document, s.SelectionSet, from)
		case *ast.FragmentSpread:
			if fragment := from.ForName(s.Name); fragment != nil && document.Fragments.ForName(s.Name) == nil {
				document.Fragments = append(document.Fragments, fragment)
				addFragments(document, fragment.SelectionSet, from)
			}
		}
	}
}
