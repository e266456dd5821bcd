package subgraph

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/99designs/gqlgen/graphql"

	"tidings/gateway"
	"tidings/internal/id"
	"tidings/loaders"
)

// maxReadyValues is how many of a response's values are written from fragments. It bounds the work that
// is thrown away if they prove too large.
const maxReadyValues = 4

// CountReady sets the ready.Renderer's OnRead, before the Server is used.
func (s *Server) CountReady(onRead func(kind id.Kind, local, shared, missed int)) {
	s.ready.OnRead = onRead
}

// writeReady is the field middleware that hands a value to the Renderer.
func (s *Server) writeReady(ctx context.Context, next graphql.Resolver) (any, error) {
	value, err := next(ctx)
	if err != nil || !s.ready.Writes(ctx) || loaders.Asked(ctx, s.ready) > maxReadyValues {
		return value, err
	}
	return s.ready.Value(ctx, value), nil
}

// answerFor implements ready.Execute.
func (s *Server) answerFor(ctx context.Context, query string, variables map[string]any, objects any) ([]byte, error) {
	next := s.start(withSmallBudget(loaders.Given(ctx, objects)), &graphql.RawParams{Query: query, Variables: variables})
	switch response := next(); {
	case response == nil:
		return nil, errors.Join(ctx.Err(), io.EOF)
	case len(response.Errors) > 0:
		return nil, response.Errors
	default:
		return response.Data, nil
	}
}

// serveReady answers a POST that the Renderer can, and otherwise leaves the request as it found it.
func (s *Server) serveReady(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" {
		return false
	}
	body, err := io.ReadAll(r.Body)
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), r.Body)) // The rest repeats any error.
	var request gateway.Request
	if err != nil || !bytes.Contains(body, []byte("_entities")) || json.Unmarshal(body, &request) != nil {
		return false
	}
	response := s.ready.Fetch(r.Context(), request.Query, request.OperationName, request.Variables)
	if response != nil {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(response)
	}
	return response != nil
}
