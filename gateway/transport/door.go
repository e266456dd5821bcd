package transport

import (
	"context"
	"encoding/json"
	"net/http"

	"tidings/gateway/internal/wire"
)

// Door lets a protocol in another package in by the same rules as the Server's own.
type Door struct{ server *Server }

// Door returns the Server's Door.
func (s *Server) Door() Door { return Door{s} }

// Open counts a connection until done is called. closing ends when the Server wants it gone.
func (d Door) Open() (closing context.Context, done func(), refusal *Refusal) {
	if refusal := d.server.startStream(doorStream); refusal != nil {
		return nil, nil, refusal
	}
	closing, leave := context.WithCancel(context.Background())
	stop := d.server.onClose(closing, leave)
	return closing, func() {
		stop()
		leave()
		d.server.endStream(doorStream)
	}, nil
}

// Admit returns the context of a connection's operations, or a *Refusal. The parameters are
// as the payload of a socket's connection_init, and a token overrides any Authorization header.
func (d Door) Admit(ctx context.Context, r *http.Request, parameters json.RawMessage, token string) (context.Context, error) {
	caller, ok := socketCaller(r, parameters)
	if !ok {
		return nil, badRequest(http.StatusBadRequest, "The connection parameters must be a JSON object.")
	}
	if token != "" {
		caller.Header.Set("Authorization", "Bearer "+token)
	}
	admitted, refusal := d.server.admit(ctx, caller)
	if refusal == nil {
		refusal = d.server.hold(admitted)
	}
	if refusal != nil {
		return nil, refusal.settled()
	}
	return d.server.config.Sustain(admitted), nil
}

// Permit counts work that is no operation against the caller's rate. Its error is a *Refusal.
func (d Door) Permit(ctx context.Context) error {
	if err := d.server.config.Permit(ctx); err != nil {
		return d.server.refusal(ctx, err).settled()
	}
	return nil
}

// Prepare returns a persisted operation, or a *Refusal or wire.Errors.
func (d Door) Prepare(ctx context.Context, id string, variables json.RawMessage) (Operation, error) {
	r, refusal := parameters{Request: wire.Request{Variables: variables}, DocumentID: id}.check()
	if refusal != nil {
		return nil, refusal
	}
	op, invalid, refusal := d.server.prepare(ctx, r, http.Header{})
	switch {
	case refusal != nil:
		return nil, refusal.settled()
	case invalid != nil:
		return nil, invalid
	default:
		return op, nil
	}
}

// Shown returns the errors that a client is shown.
func (r *Refusal) Shown() wire.Errors { return r.errors() }

// settled returns a copy whose Status is set.
func (r *Refusal) settled() *Refusal {
	return &Refusal{Status: r.status(), Code: r.Code, Message: r.Message, RetryAfter: r.RetryAfter}
}
