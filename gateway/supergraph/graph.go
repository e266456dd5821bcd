// Package supergraph owns what the gateway knows of the schema. It reads a
// composed supergraph once into a graph, whose nodes are a type in a subgraph
// and whose edges are fields, key jumps and abstract narrowing, and derives
// the schema that clients see.
package supergraph

import (
	"errors"
	"fmt"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// Graph is an indexed supergraph. It never changes after Load.
type Graph struct {
	// Public is the schema that clients see.
	Public *ast.Schema
	// Full also has what is @inaccessible, which keys and @requires may use.
	Full *ast.Schema
	// URLs has the address of each subgraph, by name.
	URLs map[string]string

	nodes map[string][]*Node
}

// Node is a composite type as one subgraph has it.
type Node struct {
	Subgraph string
	Type     string
	// Fields are those that the subgraph resolves.
	Fields map[string]Edge
	// Keys are the field sets by which the subgraph finds an entity.
	Keys []string
	// Members are the object types that a value of this node can have.
	Members []string
	// InterfaceObject is set when the subgraph takes an interface for an
	// object, and so cannot tell its members apart.
	InterfaceObject bool
	// Stranded is set for an entity whose every key is @external here. An object
	// that this subgraph returns cannot be looked up in another.
	Stranded bool
}

// Edge is a field as one subgraph resolves it.
type Edge struct {
	// Type may be narrower than the field's type in the supergraph.
	Type *ast.Type
	// Requires is the field set that must be sent with the entity's key.
	Requires string
	// Provides are the fields below this one that come with it, although the
	// subgraph does not resolve them elsewhere.
	Provides ast.SelectionSet
}

// Load indexes a supergraph that follows the join specification.
func Load(sdl string) (*Graph, error) {
	source := &ast.Source{Name: "supergraph", Input: sdl}
	full, err := gqlparser.LoadSchema(source)
	if err != nil {
		return nil, fmt.Errorf("read the supergraph: %w", err)
	}
	if full.Types["join__Graph"] == nil || full.Query == nil {
		return nil, errors.New("the schema is not a composed supergraph: it needs a join__Graph enum and a query type")
	}
	g := &Graph{Full: full, URLs: map[string]string{}, nodes: map[string][]*Node{}}
	if g.Public, err = publicSchema(source); err != nil {
		return nil, fmt.Errorf("derive the public schema: %w", err)
	}
	if err := g.index(); err != nil {
		return nil, fmt.Errorf("index the supergraph: %w", err)
	}
	return g, nil
}

// Nodes returns the nodes that can answer for a type: its own, then the
// interface objects that stand in for it.
func (g *Graph) Nodes(typeName string) []*Node { return g.nodes[typeName] }

// Node returns a type as the subgraph has it, or nil.
func (g *Graph) Node(typeName, subgraph string) *Node {
	for _, node := range g.nodes[typeName] {
		if node.Subgraph == subgraph && node.Type == typeName {
			return node
		}
	}
	return nil
}
