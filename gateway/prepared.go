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
	executor   *execute.Executor
	shareable  func(context.Context) bool
	variables  *jsontree.Value
	cost       int
	documentID string
	observer   func(context.Context, Usage) (context.Context, func(string))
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
	return &prepared{
		compiled: c, executor: current.executors[c.kind], shareable: g.config.Shareable,
		variables: variables, cost: cost, observer: g.config.Observer.Operation,
	}, nil
}

func (g *Gateway) charge(ctx context.Context, op transport.Operation, document transport.Document, header http.Header) error {
	p, _ := op.(*prepared)
	if err := g.shedder.allow(ctx, p); err != nil {
		return err
	}
	if p.documentID = document.ID; g.config.Charge == nil {
		return nil
	}
	return g.config.Charge(ctx, p.usage(), header)
}

func (p *prepared) usage() Usage {
	return Usage{Kind: string(p.kind), Name: p.name, DocumentID: p.documentID, Fields: p.fields, Cost: p.cost}
}

func (p *prepared) Kind() ast.Operation { return p.kind }

func (p *prepared) Writes() int {
	if p.kind != ast.Mutation {
		return 0
	}
	return len(p.fields)
}

func (p *prepared) Execute(ctx context.Context, dst []byte) []byte {
	if p.observer == nil {
		return p.executor.Execute(ctx, dst, p.plan, p.variables)
	}
	start := len(dst)
	_ = p.observe(ctx, func(ctx context.Context, result *outcome) error {
		dst = p.executor.Execute(ctx, dst, p.plan, p.variables)
		result.read(dst[start:])
		return nil
	})
	return dst
}

func (p *prepared) Subscribe(ctx context.Context, emit func(execute.Event) error) error {
	return p.Resume(ctx, "", func(event execute.Event, _ string) error { return emit(event) })
}

func (p *prepared) Start(ctx context.Context, emit func(execute.Event) error, end func(error)) {
	if p.observer == nil {
		p.executor.Start(ctx, p.plan, p.variables, emit, end)
		return
	}
	observed, done := p.observer(ctx, p.usage())
	p.executor.Start(observed, p.plan, p.variables, emit, func(err error) {
		done(new(outcome).code(ctx, err))
		end(err)
	})
}

func (p *prepared) Resumes() bool { return p.plan.Resumption != nil }

func (p *prepared) Resume(ctx context.Context, after string, emit func(execute.Event, string) error) error {
	if p.observer == nil {
		return p.executor.Resume(ctx, p.plan, p.variables, after, emit)
	}
	return p.observe(ctx, func(ctx context.Context, _ *outcome) error {
		return p.executor.Resume(ctx, p.plan, p.variables, after, emit)
	})
}

func (p *prepared) Incremental() bool { return p.plan.Incremental() }

func (p *prepared) ExecuteIncrementally(ctx context.Context, emit func(execute.Event) error) error {
	if p.observer == nil {
		return p.executor.ExecuteIncrementally(ctx, p.plan, p.variables, emit)
	}
	return p.observe(ctx, func(ctx context.Context, result *outcome) error {
		return p.executor.ExecuteIncrementally(ctx, p.plan, p.variables, func(event execute.Event) error { return emit(result.watch(event)) })
	})
}

func (p *prepared) Caching(ctx context.Context) (control, vary string) {
	return p.freshness.CacheControl(p.shareable(ctx)), p.freshness.Vary
}
