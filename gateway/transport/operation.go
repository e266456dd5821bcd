package transport

import (
	"context"
	"errors"
	"net/http"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
)

// Operation is a request that is ready to run.
type Operation interface {
	Kind() ast.Operation
	// Writes returns how many mutation fields the operation runs.
	Writes() int
	// Execute appends the response to a query or mutation.
	Execute(ctx context.Context, dst []byte) []byte
	// Subscribe behaves as execute.Executor's does.
	Subscribe(ctx context.Context, emit func(execute.Event) error) error
}

// Deferrable is an Operation whose response may come in several payloads.
type Deferrable interface {
	Incremental() bool
	ExecuteIncrementally(ctx context.Context, emit func(execute.Event) error) error
}

// Resumable is an Operation that may be a subscription whose field has an
// "after" argument, and whose events have a "cursor" field.
type Resumable interface {
	Resumes() bool
	// Resume behaves as execute.Executor's does.
	Resume(ctx context.Context, after string, emit func(event execute.Event, cursor string) error) error
}

// Startable is an Operation whose subscription may go on after the call that starts it.
type Startable interface {
	// Start behaves as execute.Executor's does.
	Start(ctx context.Context, emit func(execute.Event) error, end func(error))
}

// Cacheable is an Operation that knows its Cache-Control and Vary headers.
type Cacheable interface {
	Caching(ctx context.Context) (control, vary string)
}

// Document is how a request says what to run. At least one member is set.
type Document struct {
	Query string
	// ID names a persisted document, and Hash an automatic one.
	ID, Hash string
}

// prepare is the way of every operation, on every protocol. The header is the response's.
func (s *Server) prepare(ctx context.Context, r request, header http.Header) (Operation, wire.Errors, *Refusal) {
	op, err := s.vet(ctx, r, header)
	if invalid, ok := errors.AsType[wire.Errors](err); ok {
		s.refused(ctx, invalid)
		return nil, invalid, nil
	}
	if err != nil {
		refusal := s.refusal(ctx, err)
		s.refused(ctx, refusal.errors())
		return nil, nil, refusal
	}
	return op, nil, nil
}

func (s *Server) refused(ctx context.Context, errs wire.Errors) {
	if s.config.Refused != nil {
		s.config.Refused(ctx, errs)
	}
}

func (s *Server) vet(ctx context.Context, r request, header http.Header) (Operation, error) {
	err := s.config.Permit(ctx)
	if err == nil && s.config.Resolve != nil {
		r.document, err = s.config.Resolve(ctx, r.document)
	}
	if err != nil {
		return nil, err
	}
	op, err := s.config.Prepare(wire.Request{Query: r.document.Query, OperationName: r.operationName, Variables: r.variables})
	if err != nil {
		return nil, err
	}
	// Or aliases would fit hundreds of writes, or guesses at a password, into one permit.
	for range op.Writes() - 1 {
		if err := s.config.Permit(ctx); err != nil {
			return nil, err
		}
	}
	if s.config.Charge != nil {
		err = s.config.Charge(ctx, op, r.document, header)
	}
	return op, err
}

func incremental(op Operation) bool {
	deferrable, ok := op.(Deferrable)
	return ok && deferrable.Incremental()
}

// Resumes reports whether an operation can start from a cursor.
func Resumes(op Operation) bool {
	resumable, ok := op.(Resumable)
	return ok && resumable.Resumes()
}

// Run emits every payload of an operation of any kind. One that Resumes starts
// after the given cursor, or as its document says if that is "", and gives each
// event's cursor. For any other the cursors are "".
func Run(ctx context.Context, op Operation, after string, emit func(event execute.Event, cursor string) error) error {
	if Resumes(op) {
		return op.(Resumable).Resume(ctx, after, emit)
	}
	return run(ctx, op, func(event execute.Event) error { return emit(event, "") })
}

// run emits every payload of an operation of any kind.
func run(ctx context.Context, op Operation, emit func(execute.Event) error) error {
	switch {
	case op.Kind() == ast.Subscription:
		return op.Subscribe(ctx, emit)
	case incremental(op):
		return op.(Deferrable).ExecuteIncrementally(ctx, emit)
	default:
		return emit(func(dst []byte) []byte { return op.Execute(ctx, dst) })
	}
}
