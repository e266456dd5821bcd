package transport

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/wire"
)

func (s *Server) serveRequest(w http.ResponseWriter, r *http.Request) {
	accept := parseAccept(r.Header)
	w.Header().Set("Cache-Control", "no-store") // unless the answer proves to be a query's, without errors
	switch refusal := s.answer(w, r, accept); {
	case refusal == nil:
	case refusal.Passing() && r.Method == http.MethodGet && accept == (accepted{events: true}):
		// An EventSource gives up for good on any status but 200.
		w.Header().Set("Retry-After", strconv.Itoa(refusal.retrySeconds()))
		respond(w, http.StatusOK, mediaEvents, fmt.Appendf(nil, "retry: %d\n%s\n", refusal.RetryAfter.Milliseconds(), idLine(r.Header.Get("Last-Event-ID"))))
	default:
		refuse(w, cmp.Or(accept.single, mediaJSON), refusal)
	}
}

// answer responds, or returns why it will not.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, accept accepted) *Refusal {
	if r.Method != http.MethodGet && r.Method != http.MethodPost {
		w.Header().Set("Allow", "GET, POST")
		return badRequest(http.StatusMethodNotAllowed, "GraphQL is served by GET and POST.")
	}
	if accept == (accepted{}) {
		return badRequest(http.StatusNotAcceptable, "The Accept header must allow %s, %s or %s.", mediaResponse, mediaJSON, mediaEvents)
	}
	request, refusal := readRequest(w, r)
	if refusal != nil {
		return refusal
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	if ctx, refusal = s.admit(ctx, Caller{Header: r.Header, RemoteAddr: r.RemoteAddr}); refusal != nil {
		return refusal
	}

	op, invalid, refusal := s.prepare(ctx, request, w.Header())
	switch {
	case refusal != nil:
		return refusal
	case invalid != nil && accept.single == "" && accept.events:
		return s.serveEvents(ctx, w, r, func(context.Context, string, emitter) error { return invalid })
	case invalid != nil:
		reject(w, cmp.Or(accept.single, mediaJSON), invalid)
	case op.Kind() == ast.Mutation && r.Method == http.MethodGet:
		w.Header().Set("Allow", "POST")
		return badRequest(http.StatusMethodNotAllowed, "A mutation must be sent by POST.")
	case op.Kind() == ast.Subscription && !accept.events:
		return badRequest(http.StatusNotAcceptable, "A subscription needs a WebSocket, or the header Accept: %s.", mediaEvents)
	case op.Kind() != ast.Subscription && accept.parts && (incremental(op) || accept.single == ""):
		s.serveParts(ctx, paced{w, s.config.Timing.Write}, r, op)
	case accept.events && (op.Kind() == ast.Subscription || incremental(op) || accept.single == ""):
		return s.serveEvents(ctx, w, r, func(ctx context.Context, after string, emit emitter) error { return Run(ctx, op, after, emit) })
	default:
		_ = s.send("", func(dst []byte) []byte { return op.Execute(ctx, dst) }, "", func(body []byte) error {
			if !revalidate(ctx, w, r, op, body) {
				s.respondCompressed(w, r, accept.single, body)
			}
			return nil
		})
	}
	return nil
}

// reject answers an invalid operation. Clients of the older media type read
// the body only of a 200, and some give up on persisted queries after a 400.
func reject(w http.ResponseWriter, media string, invalid wire.Errors) {
	status := http.StatusBadRequest
	if media == mediaJSON || invalid.Error() == wire.QueryNotFoundMessage {
		status = http.StatusOK
	}
	respond(w, status, media, invalid.Response())
}

func refuse(w http.ResponseWriter, media string, refusal *Refusal) {
	if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(refusal.retrySeconds()))
	}
	if refusal.status() == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	respond(w, refusal.status(), media, refusal.errors().Response())
}

func respond(w http.ResponseWriter, status int, media string, body []byte) {
	w.Header().Set("Content-Type", media+"; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) //nolint:gosec // It is JSON, and nosniff keeps it so.
}
