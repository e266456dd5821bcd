package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/gateway"
	"tidings/gateway/execute"
	"tidings/gateway/internal/jsontree"
	"tidings/gateway/introspection"
	"tidings/gateway/operation"
	"tidings/gateway/plan"
	"tidings/gateway/supergraph"
)

// A partsShop takes a shop's responses payload by payload, below any transport.
type partsShop struct {
	*shop
	graph    *supergraph.Graph
	executor *execute.Executor
}

func newPartsShop(t *testing.T) *partsShop {
	graph, err := supergraph.Load(supergraphSDL(t))
	require.NoError(t, err)
	executor := &execute.Executor{Schema: introspection.New(graph.Public), Logger: slog.New(slog.DiscardHandler)}
	s := newShop(t, func(config *gateway.Config) { executor.Subgraphs = config.Subgraphs })
	return &partsShop{s, graph, executor}
}

func (s *partsShop) compile(query, variables string) (*plan.Plan, *jsontree.Value) {
	op, err := operation.Parse(s.graph.Public, query, "")
	require.NoError(s.t, err, query)
	values, err := op.Variables([]byte(variables))
	require.NoError(s.t, err)
	p, err := plan.Build(s.graph, op, op.Variant(values))
	require.NoError(s.t, err, query)
	return p, values
}

func (s *partsShop) stream(ctx context.Context, query, variables string, take func(payload string) error) error {
	p, values := s.compile(query, variables)
	return s.executor.ExecuteIncrementally(ctx, p, values, func(event execute.Event) error { return take(string(event(nil))) })
}

// parts returns the payloads, and calls each of then when the payload at its index has come.
func (s *partsShop) parts(query, variables string, then ...func()) []string {
	var payloads []string
	require.NoError(s.t, s.stream(s.t.Context(), query, variables, func(payload string) error {
		if len(payloads) < len(then) {
			then[len(payloads)]()
		}
		payloads = append(payloads, payload)
		return nil
	}))
	return payloads
}

// A heldSubgraph keeps back the requests that have some text.
type heldSubgraph struct {
	gateway.Subgraph
	text     string
	released chan struct{}
}

func (h heldSubgraph) Execute(ctx context.Context, r gateway.Request) ([]byte, error) {
	if strings.Contains(r.Query, h.text) {
		select {
		case <-h.released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return h.Subgraph.Execute(ctx, r)
}

// hold keeps back every request that has the text, until release is called.
func (s *partsShop) hold(text string) (release func()) {
	released, held := make(chan struct{}), map[string]gateway.Subgraph{}
	for name, subgraph := range s.executor.Subgraphs {
		held[name] = heldSubgraph{subgraph, text, released}
	}
	s.executor.Subgraphs = held
	return func() { close(released) }
}

// received is what a client has after merging payloads.
type received struct {
	data       any
	errorPaths []string
}

type increment struct {
	Data   any
	Path   []any
	Errors []struct{ Path []any }
}

// merged requires that each increment adds to an object that the client has.
func merged(t *testing.T, payloads ...string) *received {
	var r received
	for i, text := range payloads {
		var payload struct {
			increment
			Incremental []increment
			HasNext     bool
		}
		require.NoError(t, json.Unmarshal([]byte(text), &payload))
		if len(payloads) > 1 {
			require.Equal(t, i < len(payloads)-1, payload.HasNext, payloads)
		}
		if i == 0 {
			r.data = payload.Data
		}
		for _, item := range append(payload.Incremental, increment{Errors: payload.Errors}) {
			at := r.data
			for _, step := range item.Path {
				if index, ok := step.(float64); ok {
					at = at.([]any)[int(index)]
				} else {
					at = at.(object)[step.(string)]
				}
				require.NotNil(t, at, "%v in %v", item.Path, payloads)
			}
			mergeInto(at, item.Data)
			for _, err := range item.Errors {
				r.errorPaths = append(r.errorPaths, fmt.Sprint(err.Path))
			}
		}
	}
	slices.Sort(r.errorPaths)
	r.errorPaths = slices.Compact(r.errorPaths) // A field in two fragments may be fetched for each.
	return &r
}

func mergeInto(have, more any) any {
	switch have := have.(type) {
	case object:
		if more, ok := more.(object); ok {
			for key, value := range more {
				have[key] = mergeInto(have[key], value)
			}
			return have
		}
	case []any:
		if more, ok := more.([]any); ok {
			for i, item := range more {
				have[i] = mergeInto(have[i], item)
			}
			return have
		}
	}
	return more
}
