// Package subgraph owns running a gqlgen executor as a subgraph, for a gateway in this process or
// over HTTP, with the same errors and loaders either way.
package subgraph

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"tidings/gateway"
	"tidings/internal/fault"
	"tidings/internal/ready"
	"tidings/loaders"
)

const (
	cachedQueries = 500
	pingInterval  = 30 * time.Second
)

// Server is one subgraph. It takes the viewer and the device from the context of each call.
type Server struct {
	direct *executor.Executor
	http   *handler.Server
	ready  *ready.Renderer
}

// New returns the Server of an executable schema, which may be a ready.Schema.
func New(schema graphql.ExecutableSchema, log *slog.Logger) *Server {
	s := &Server{direct: executor.New(schema), http: handler.New(schema)}
	configure(s.direct, log)
	configure(s.http, log)
	places, _ := schema.(ready.Schema)
	places.ExecutableSchema = schema
	if s.ready = ready.NewRenderer(places, s.answerFor); len(places.Fields) > 0 {
		s.direct.AroundFields(s.writeReady)
		s.http.AroundFields(s.writeReady)
	}
	s.http.AddTransport(transport.Websocket{PingPongInterval: pingInterval})
	s.http.AddTransport(transport.SSE{KeepAlivePingInterval: pingInterval})
	s.http.AddTransport(transport.GET{})
	s.http.AddTransport(transport.POST{})
	return s
}

type configurable interface {
	SetQueryCache(graphql.Cache[*ast.QueryDocument])
	SetErrorPresenter(graphql.ErrorPresenterFunc)
	SetRecoverFunc(graphql.RecoverFunc)
	AroundOperations(graphql.OperationMiddleware)
	AroundResponses(graphql.ResponseMiddleware)
	AroundRootFields(graphql.RootFieldMiddleware)
	AroundFields(graphql.FieldMiddleware)
	Use(graphql.HandlerExtension)
}

func configure(e configurable, log *slog.Logger) {
	e.SetQueryCache(lru.New[*ast.QueryDocument](cachedQueries))
	e.Use(extension.Introspection{}) // _service needs it.
	e.AroundOperations(withinScopes(log))
	e.AroundOperations(wholeEvents)
	// A subscription has one response for each event, so no event sees an earlier one's loads.
	e.AroundResponses(func(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
		return next(loaders.With(ctx))
	})
	e.AroundResponses(withinBudget)
	e.AroundRootFields(spendBudget)
	e.AroundFields(countValues)
	e.SetRecoverFunc(func(_ context.Context, cause any) error {
		return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	})
	e.SetErrorPresenter(func(ctx context.Context, err error) *gqlerror.Error {
		located := graphql.DefaultErrorPresenter(ctx, err)
		if located.Extensions["code"] != nil && errors.Unwrap(located) == nil {
			return located // gqlgen's own word on a request that it cannot parse or validate.
		}
		presented := fault.Present(ctx, log, err)
		presented.Path = located.Path
		return presented
	})
}

// wholeEvents drops an event that the end of its stream has cut short, as when a token expires or
// the process stops. A client that resumed from its cursor would never see the rest.
func wholeEvents(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	responses := next(ctx)
	if graphql.GetOperationContext(ctx).Operation.Operation != ast.Subscription {
		return responses
	}
	return func(ctx context.Context) *graphql.Response {
		if response := responses(ctx); ctx.Err() == nil {
			return response
		}
		return nil
	}
}

// ServeHTTP serves POST, GET, WebSocket and SSE.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.serveReady(w, r) {
		s.http.ServeHTTP(w, r)
	}
}

// Execute implements gateway.Subgraph.
func (s *Server) Execute(ctx context.Context, request gateway.Request) ([]byte, error) {
	if response := s.ready.Fetch(ctx, request.Query, request.OperationName, request.Variables); response != nil {
		return response, nil
	}
	for response, err := range s.Subscribe(ctx, request) {
		return response, err
	}
	return nil, context.Cause(ctx)
}

// Subscribe implements gateway.Subgraph.
func (s *Server) Subscribe(ctx context.Context, request gateway.Request) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		next, err := s.dispatch(ctx, request)
		if err != nil {
			yield(nil, err)
			return
		}
		for response := next(); response != nil && yield(encode(response)); {
			response = next()
		}
	}
}

// dispatch starts an operation, and returns the function that gives its responses and then nil.
func (s *Server) dispatch(ctx context.Context, request gateway.Request) (func() *graphql.Response, error) {
	params, err := parameters(request)
	if err != nil {
		return nil, err
	}
	return s.start(ctx, params), nil
}

func (s *Server) start(ctx context.Context, params *graphql.RawParams) func() *graphql.Response {
	ctx = graphql.StartOperationTrace(ctx)
	operation, errs := s.direct.CreateOperationContext(ctx, params)
	var next graphql.ResponseHandler
	if errs != nil {
		next = graphql.OneShot(s.direct.DispatchError(graphql.WithOperationContext(ctx, operation), errs))
	} else {
		next, ctx = s.direct.DispatchOperation(ctx, operation)
	}
	return func() *graphql.Response { return next(ctx) }
}

func parameters(request gateway.Request) (*graphql.RawParams, error) {
	params := &graphql.RawParams{Query: request.Query, OperationName: request.OperationName}
	if len(request.Variables) == 0 {
		return params, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(request.Variables))
	decoder.UseNumber()
	return params, decoder.Decode(&params.Variables)
}

func encode(response *graphql.Response) ([]byte, error) {
	if len(response.Errors) > 0 || len(response.Data) == 0 {
		return json.Marshal(response)
	}
	// The data is JSON already, and json.Marshal would scan all of it again.
	return slices.Concat([]byte(`{"data":`), response.Data, []byte(`}`)), nil
}
