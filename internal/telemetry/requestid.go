package telemetry

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"go.opentelemetry.io/otel/propagation"
)

// RequestIDHeader carries a request's ID from a proxy, to a subgraph and back to the client.
const RequestIDHeader = "X-Request-Id"

const maxRequestID = 64

type requestIDKey struct{}

func requestID(ctx context.Context) string {
	id, _ := ctx.Value(requestIDKey{}).(string)
	return id
}

// newRequestID is short, since every response carries one.
func newRequestID() string { return fmt.Sprintf("%016x", rand.Uint64()) }

// wellFormed reports whether an ID is safe in any header and any log.
func wellFormed(id string) bool {
	return id != "" && len(id) <= maxRequestID && !strings.ContainsFunc(id, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '-' && r != '_' && r != '.'
	})
}

// Identified gives a request ID to a context that has none, such as that of a connection that is not HTTP.
func Identified(ctx context.Context) context.Context {
	if requestID(ctx) != "" {
		return ctx
	}
	return context.WithValue(ctx, requestIDKey{}, newRequestID())
}

// Forward sets the headers by which another process carries on the context's request and trace.
func Forward(ctx context.Context, header http.Header) {
	if id := requestID(ctx); id != "" {
		header.Set(RequestIDHeader, id)
	}
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(header))
}
