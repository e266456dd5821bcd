package transport

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
)

// Caller is who sent a request or opened a socket.
type Caller struct {
	// Header has the request's headers. For a socket they are overlaid with the
	// string members of Init, and then with those of its "headers" object.
	Header     http.Header
	RemoteAddr string
	// Init is the payload of a socket's connection_init.
	Init json.RawMessage
}

type callerKey struct{}

// CallerFrom returns the caller on whose behalf an operation runs.
func CallerFrom(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// Refusal is the error by which a Config's functions choose the answer.
type Refusal struct {
	// Status is the HTTP status, 403 if unset.
	Status int
	// Code is the error's extensions.code.
	Code, Message string
	// RetryAfter, if set, becomes Retry-After and extensions.retryAfter.
	RetryAfter time.Duration
}

func (r *Refusal) Error() string { return r.Message }

// Passing reports whether the server only lacks room for the moment, as in an overload.
func (r *Refusal) Passing() bool {
	return r.Status == http.StatusServiceUnavailable && r.RetryAfter > 0
}

func (r *Refusal) status() int { return cmp.Or(r.Status, http.StatusForbidden) }

func (r *Refusal) retrySeconds() int { return int((r.RetryAfter + time.Second - 1) / time.Second) }

func (r *Refusal) errors() wire.Errors {
	err := wire.NewError(r.Code, r.Message)
	if r.RetryAfter > 0 {
		err.Extensions = fmt.Appendf(nil, `{"code":%s,"retryAfter":%d}`, jsontree.AppendString(nil, r.Code), r.retrySeconds())
	}
	return wire.Errors{err}
}

func (s *Server) admit(ctx context.Context, caller Caller) (context.Context, *Refusal) {
	admitted, err := s.config.Admit(ctx, caller)
	if err != nil {
		return nil, s.refusal(ctx, err)
	}
	return context.WithValue(admitted, callerKey{}, caller), nil
}

// hold counts a socket or an event stream against its caller, until ctx ends.
func (s *Server) hold(ctx context.Context) *Refusal {
	if s.config.Hold != nil {
		if err := s.config.Hold(ctx); err != nil {
			return s.refusal(ctx, err)
		}
	}
	return nil
}

// refusal keeps an unexpected error's text from the client.
func (s *Server) refusal(ctx context.Context, err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if ctx.Err() == nil {
		s.config.Logger.ErrorContext(ctx, "request failed", "error", err)
	}
	return &Refusal{Status: http.StatusInternalServerError, Code: wire.Internal, Message: "Internal error."}
}

// socketCaller lets the init payload stand in for the headers that a browser
// cannot set on a WebSocket.
func socketCaller(r *http.Request, init json.RawMessage) (Caller, bool) {
	caller := Caller{Header: r.Header.Clone(), RemoteAddr: r.RemoteAddr, Init: init}
	if len(init) == 0 {
		return caller, true
	}
	payload, err := jsontree.Parse(init)
	if err != nil || !payload.IsNull() && !payload.Is(jsontree.Object) {
		return Caller{}, false
	}
	for _, object := range []*jsontree.Value{payload, payload.Get("headers")} {
		if !object.Is(jsontree.Object) {
			continue
		}
		for member := object.First; member != nil; member = member.Next {
			if member.Is(jsontree.String) && !describesConnection(member.Key) {
				caller.Header.Set(member.Key, strings.TrimSpace(member.Text()))
			}
		}
	}
	return caller, true
}

// describesConnection matches the headers that say what a connection is and
// where it came from, for which a payload's word cannot be taken.
func describesConnection(name string) bool {
	name = http.CanonicalHeaderKey(name)
	return name == "Upgrade" || name == "Forwarded" || name == "X-Real-Ip" || strings.HasPrefix(name, "X-Forwarded-")
}
