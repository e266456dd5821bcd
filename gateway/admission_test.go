package gateway_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	"tidings/gateway"
)

func TestAdmitRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		err           error
		status        int
		code, message string
		closeCode     websocket.StatusCode
	}{
		"a bad token": {&gateway.Refusal{Status: 401, Code: "UNAUTHENTICATED", Message: "Expired."}, 401, "UNAUTHENTICATED", "Expired.", 4403},
		"too many":    {&gateway.Refusal{Status: 429, Code: "RATE_LIMITED", Message: "Slow down."}, 429, "RATE_LIMITED", "Slow down.", 1013},
		"a fault":     {errors.New("the store at 10.0.0.7 is down"), 500, "INTERNAL", "Internal error.", 4500},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, func(config *gateway.Config) {
				config.Admit = func(context.Context, gateway.Caller) (context.Context, error) { return nil, c.err }
			})
			for _, accept := range []string{"application/json", "text/event-stream"} {
				got := s.call(http.MethodPost, "/", requestBody(`{ echo }`, ""), "Accept", accept)
				assert.Equal(t, c.status, got.status)
				assert.Equal(t, c.code, failureOf(t, got.body).Extensions.Code)
				assert.Equal(t, c.message, failureOf(t, got.body).Message)
			}
			k := s.dial()
			k.write(`{"type":"connection_init"}`)
			assert.Equal(t, websocket.CloseError{Code: c.closeCode, Reason: c.message}, k.closed())
			assert.Empty(t, s.fetches)
		})
	}
}

func TestPermitRefusesOnEveryTransport(t *testing.T) {
	s := newShop(t, func(config *gateway.Config) {
		config.Permit = func(context.Context) error {
			return &gateway.Refusal{Status: 429, Code: "RATE_LIMITED", Message: "Slow down.", RetryAfter: 1500 * time.Millisecond}
		}
	})
	const errs = `[{"message":"Slow down.","extensions":{"code":"RATE_LIMITED","retryAfter":2}}]`
	for _, accept := range []string{"application/json", "text/event-stream"} {
		got := s.call(http.MethodPost, "/", requestBody(`{ echo }`, ""), "Accept", accept)
		assert.Equal(t, http.StatusTooManyRequests, got.status)
		assert.Equal(t, "2", got.header.Get("Retry-After"))
		assert.JSONEq(t, `{"errors":`+errs+`}`, got.body)
	}
	k := s.connect("{}")
	k.subscribe("a", newReviews)
	k.expect(`{"id":"a","type":"error","payload":` + errs + `}`)
	assert.Empty(t, s.fetches)
}

func TestCancellingTheCallerEndsStreamsWithoutCompleting(t *testing.T) {
	type viewer struct{}
	signOuts := make(chan context.CancelCauseFunc, 1)
	s := newShop(t, func(config *gateway.Config) {
		config.Admit = func(ctx context.Context, _ gateway.Caller) (context.Context, error) {
			ctx, cancel := context.WithCancelCause(context.WithValue(ctx, viewer{}, "ada"))
			signOuts <- cancel
			return ctx, nil
		}
	})

	k := s.connect("{}")
	k.subscribe("a", newReviews)
	assert.Equal(t, "ada", (<-s.streams).Value(viewer{}))
	(<-signOuts)(errors.New("the token has expired"))
	assert.Equal(t, websocket.CloseError{Code: 4403, Reason: "the token has expired"}, k.closed())

	stream := s.listen(newReviews)
	assert.Equal(t, "ada", (<-s.streams).Value(viewer{}))
	(<-signOuts)(errors.New("the token has expired"))
	assert.Empty(t, stream.event())
}

func TestAdmitsContextEndsWithTheCaller(t *testing.T) {
	ended := make(chan struct{})
	s := newShop(t, func(config *gateway.Config) {
		config.Admit = func(ctx context.Context, _ gateway.Caller) (context.Context, error) {
			context.AfterFunc(ctx, func() { ended <- struct{}{} })
			return ctx, nil
		}
	})
	s.ask(`{ echo }`)
	<-ended
	assert.NoError(t, s.connect("{}").conn.Close(websocket.StatusNormalClosure, ""))
	<-ended
}
