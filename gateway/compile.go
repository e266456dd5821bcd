package gateway

import (
	"context"

	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/execute"
	"tidings/gateway/internal/jsontree"
	"tidings/gateway/operation"
	"tidings/gateway/plan"
	"tidings/gateway/supergraph"
	"tidings/gateway/transport"
)

// Each cache is bounded by an estimate of the memory that it holds.
const (
	cacheBytes        = 32 << 20
	bytesPerEntry     = 1024
	bytesPerQueryByte = 32
)

// A compiler remembers valid operations, and a plan for each of their variants.
type compiler struct {
	graph      *supergraph.Graph
	operations *otter.Cache[source, *parsed]
	plans      *otter.Cache[variant, *plan.Plan]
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

func newCompiler(graph *supergraph.Graph) *compiler {
	return &compiler{
		graph: graph,
		operations: otter.Must(&otter.Options[source, *parsed]{
			MaximumWeight: cacheBytes,
			Weigher:       func(_ source, op *parsed) uint32 { return weight(op.bytes) },
		}),
		plans: otter.Must(&otter.Options[variant, *plan.Plan]{
			MaximumWeight: cacheBytes,
			Weigher:       func(v variant, p *plan.Plan) uint32 { return weight(v.op.bytes + p.Bytes) },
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

func (c *compiler) plan(op *parsed, variables *jsontree.Value) (*plan.Plan, error) {
	key := variant{op, op.Variant(variables)}
	if p, ok := c.plans.GetIfPresent(key); ok {
		return p, nil
	}
	p, err := plan.Build(c.graph, op.Operation, key.conditions)
	if err != nil {
		return nil, err
	}
	c.plans.Set(key, p)
	return p, nil
}

// prepared is a compiled operation with one request's variables.
type prepared struct {
	executor  *execute.Executor
	kind      ast.Operation
	plan      *plan.Plan
	variables *jsontree.Value
}

func (g *Gateway) prepare(request Request) (transport.Operation, error) {
	op, err := g.compiler.parse(request.Query, request.OperationName)
	if err != nil {
		return nil, err
	}
	variables, err := op.Variables(request.Variables)
	if err != nil {
		return nil, err
	}
	p, err := g.compiler.plan(op, variables)
	if err != nil {
		return nil, err
	}
	return &prepared{g.executor, op.OperationDefinition.Operation, p, variables}, nil
}

func (p *prepared) Kind() ast.Operation { return p.kind }

func (p *prepared) Writes() int {
	if p.kind != ast.Mutation {
		return 0
	}
	return len(p.plan.Response.Fields)
}

func (p *prepared) Execute(ctx context.Context, dst []byte) []byte {
	return p.executor.Execute(ctx, dst, p.plan, p.variables)
}

func (p *prepared) Subscribe(ctx context.Context, emit func(execute.Event) error) error {
	return p.executor.Subscribe(ctx, p.plan, p.variables, emit)
}
