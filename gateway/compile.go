package gateway

import (
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/cost"
	"tidings/gateway/freshness"
	"tidings/gateway/internal/jsontree"
	"tidings/gateway/operation"
	"tidings/gateway/plan"
	"tidings/gateway/supergraph"
)

// Each cache is bounded by an estimate of the memory that it holds.
const (
	cacheBytes        = 32 << 20
	bytesPerEntry     = 1024
	bytesPerQueryByte = 32
)

// A compiler remembers valid operations, and each of their variants.
type compiler struct {
	graph         *supergraph.Graph
	cacheLifetime time.Duration
	operations    *otter.Cache[source, *parsed]
	variants      *otter.Cache[variant, *compiled]
}

type source struct{ query, operationName string }

type parsed struct {
	*operation.Operation
	bytes int
}

type variant struct {
	op         *parsed
	conditions operation.Variant
}

// compiled is all that is known of a variant before it has variables. It never changes.
type compiled struct {
	kind      ast.Operation
	name      string
	fields    []string // the names of the root fields
	plan      *plan.Plan
	formula   *cost.Formula
	freshness freshness.Policy
}

func newCompiler(graph *supergraph.Graph, cacheLifetime time.Duration) *compiler {
	return &compiler{
		graph: graph, cacheLifetime: cacheLifetime,
		operations: otter.Must(&otter.Options[source, *parsed]{
			MaximumWeight: cacheBytes,
			Weigher:       func(_ source, op *parsed) uint32 { return weight(op.bytes) },
		}),
		variants: otter.Must(&otter.Options[variant, *compiled]{
			MaximumWeight: cacheBytes,
			Weigher:       func(v variant, c *compiled) uint32 { return weight(v.op.bytes + c.plan.Bytes) },
		}),
	}
}

func weight(bytes int) uint32 { return uint32(max(0, min(bytesPerEntry+bytes, cacheBytes))) }

func (c *compiler) parse(query, operationName string) (*parsed, error) {
	key := source{query, operationName}
	if op, ok := c.operations.GetIfPresent(key); ok {
		return op, nil
	}
	op, err := operation.Parse(c.graph.Public, query, operationName)
	if err != nil {
		return nil, err
	}
	kept, _ := c.operations.SetIfAbsent(key, &parsed{op, len(query) * bytesPerQueryByte})
	return kept, nil
}

func (c *compiler) compile(op *parsed, variables *jsontree.Value) (*compiled, error) {
	key := variant{op, op.Variant(variables)}
	if known, ok := c.variants.GetIfPresent(key); ok {
		return known, nil
	}
	p, err := plan.Build(c.graph, op.Operation, key.conditions)
	if err != nil {
		return nil, err
	}
	fields, err := op.Normalise(key.conditions)
	if err != nil {
		return nil, err
	}
	result := &compiled{
		kind: op.OperationDefinition.Operation, name: op.Name, plan: p,
		formula:   cost.Compile(c.graph.Public, op.Operation, fields),
		freshness: freshness.Of(c.graph.Full, op.Root().Name, fields, c.cacheLifetime),
	}
	for _, f := range fields {
		result.fields = append(result.fields, f.Name)
	}
	c.variants.Set(key, result)
	return result, nil
}
