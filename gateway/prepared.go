package gateway

import (
	"context"
	"net/http"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/execute"
	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/transport"
)

// prepared is a compiled operation with one request's variables.
type prepared struct {
	*compiled
	executor  *execute.Executor
	shareable func(context.Context) bool
	variables *jsontree.Value
	cost      int
}

func (g *Gateway) prepare(request Request) (transport.Operation, error) {
	current := g.current.Load()
	op, err := current.compiler.parse(request.Query, request.OperationName)
	if err != nil {
		return nil, err
	}
	variables, err := op.Variables(request.Variables)
	if err != nil {
		return nil, err
	}
	return g.bind(current, op, variables)
}

// preview is prepare for an operation whose variables are not known.
func (g *Gateway) preview(query, operationName string) (*prepared, error) {
	current := g.current.Load()
	op, err := current.compiler.parse(query, operationName)
	if err != nil {
		return nil, err
	}
	return g.bind(current, op, nil)
}

func (g *Gateway) bind(current *edition, op *parsed, variables *jsontree.Value) (*prepared, error) {
	c, err := current.compiler.compile(op, variables)
	if err != nil {
		return nil, err
	}
	cost := c.formula.Of(variables)
	if cost > g.config.MaxCost {
		return nil, wire.Errorf(wire.LimitExceeded,
			"The operation costs %d, and the limit is %d. Page sizes multiply: ask for smaller pages, or nest fewer lists.", cost, g.config.MaxCost)
	}
	return &prepared{c, current.executor, g.config.Shareable, variables, cost}, nil
}

func (g *Gateway) charge(ctx context.Context, op transport.Operation, document transport.Document, header http.Header) error {
	if g.config.Charge == nil {
		return nil
	}
	p, _ := op.(*prepared)
	return g.config.Charge(ctx, Usage{Kind: string(p.kind), Name: p.name, DocumentID: document.ID, Fields: p.fields, Cost: p.cost}, header)
}

func (p *prepared) Kind() ast.Operation { return p.kind }

func (p *prepared) Writes() int {
	if p.kind != ast.Mutation {
		return 0
	}
	return len(p.fields)
}

func (p *prepared) Execute(ctx context.Context, dst []byte) []byte {
	return p.executor.Execute(ctx, dst, p.plan, p.variables)
}

func (p *prepared) Subscribe(ctx context.Context, emit func(execute.Event) error) error {
	return p.executor.Subscribe(ctx, p.plan, p.variables, emit)
}

func (p *prepared) Resumes() bool { return p.plan.Resumption != nil }

func (p *prepared) Resume(ctx context.Context, after string, emit func(execute.Event, string) error) error {
	return p.executor.Resume(ctx, p.plan, p.variables, after, emit)
}

func (p *prepared) Incremental() bool { return p.plan.Incremental() }

func (p *prepared) ExecuteIncrementally(ctx context.Context, emit func(execute.Event) error) error {
	return p.executor.ExecuteIncrementally(ctx, p.plan, p.variables, emit)
}

func (p *prepared) Caching(ctx context.Context) (control, vary string) {
	return p.freshness.CacheControl(p.shareable(ctx)), p.freshness.Vary
}
