// Package plan owns the step from a normalised operation to the fetches that
// answer it. Each field is routed by the cheapest path through the supergraph;
// the result is a dependency graph of fetches, which build one tree of data,
// and a separate Shape, which says how to read the response out of that tree.
package plan

import (
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
)

// Plan says how to answer an operation. It never changes once built.
type Plan struct {
	// Fetches each come after those that they wait for. The first of a
	// subscription is its stream.
	Fetches  []*Fetch
	Response *Shape
	// Variables are those that the operation declares.
	Variables ast.VariableDefinitionList
	// Bytes estimates the memory that the plan holds.
	Bytes int
	// Split answers the same operation in parts, if it defers anything. The
	// rest of this plan ignores @defer.
	Split *Plan
	// First is set in a Split plan, and is the part whose shape is Response.
	First *Part
	// Resumption is set for a subscription that can start from a cursor.
	Resumption *Resumption
}

// Part is a piece of a response that is sent by itself, once for each object
// that it applies to.
type Part struct {
	Label *string
	Shape *Shape
	// Needs has the indexes of all the fetches that must have finished.
	Needs []int
}

// Incremental reports whether the operation defers anything.
func (p *Plan) Incremental() bool { return p.Split != nil }

// Fetch is one request to one subgraph.
type Fetch struct {
	Subgraph string
	// After has the indexes of the fetches that must have finished.
	After []int
	Query string
	// Variables names those of the client that Query uses.
	Variables []string
	// Batches are the _entities fields of Query. A fetch of root fields has a
	// single batch with no name.
	Batches []*Batch
	// RootKeys are the keys that a fetch of root fields answers.
	RootKeys []string
	// Introspection replaces Subgraph and Query when the gateway answers.
	Introspection []*operation.Field
	// Previous is the mutation field before this one. If its failure has
	// already made the whole response null, no further mutation runs.
	Previous *Shape
}

// Batch is one selection, made on every object of its targets.
type Batch struct {
	// Name is both the alias of the _entities field and its variable.
	Name    string
	Targets []Target
}

// Target is a set of objects in the tree of data.
type Target struct {
	// Path has the keys that lead to the objects, through any lists.
	Path []string
	// Type, if set, is the __typename that the objects must have.
	Type string
	// Representation reads what the subgraph needs to find an object. Its
	// first KeyFields fields are the key, and the rest are from @requires.
	Representation *Shape
	KeyFields      int
}

// Shape says what to read from an object in the tree of data.
type Shape struct {
	Type   string
	Fields []Field
	// Cases replaces Fields where they depend on the object's __typename.
	Cases map[string]*Shape
	// Deferred are the parts that follow the object.
	Deferred []*Part
}

// Field is one member of a Shape.
type Field struct {
	// Name is the key to write, and Source the key to read. They differ where
	// a name would clash in a subgraph's query. __typename has no Source.
	Name, Source string
	Type         *ast.Type
	// Shape is nil for a value that is copied as it is.
	Shape *Shape
	// Hidden has the @inaccessible values of an enum.
	Hidden []string
	// Withheld marks a field that is not fetched, because the subgraphs that
	// share its parent do not all have its type.
	Withheld bool
}
