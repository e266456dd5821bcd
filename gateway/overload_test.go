package gateway_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

// A jam is a gateway, on a clock of its own, where something may be held up until release.
type jam struct {
	*gateway.Gateway
	release chan struct{}
	causes  []string
}

func inJam(t *testing.T, configure func(config *gateway.Config, wait func(context.Context) error), test func(*testing.T, *jam)) {
	synctest.Test(t, func(t *testing.T) {
		j, answer := &jam{release: make(chan struct{})}, parrot{new(`{"data":{"me":{"name":"Ada"},"product":null,"rename":null}}`)}
		config := gateway.Config{
			Supergraph: supergraphSDL(t), Subgraphs: map[string]gateway.Subgraph{"accounts": answer, "catalog": answer}, Backlog: 20,
			Observer: gateway.Observer{Overloaded: func(_ context.Context, cause string) { j.causes = append(j.causes, cause) }},
		}
		configure(&config, func(context.Context) error {
			<-j.release
			return nil
		})
		var err error
		j.Gateway, err = gateway.New(config)
		require.NoError(t, err)
		defer j.Close()
		test(t, j)
	})
}

// ask returns once the request has been answered, or is held up.
func (j *jam) ask(query, authorization string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(requestBody(query, "")))
	r.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {authorization}}
	w := httptest.NewRecorder()
	go j.ServeHTTP(w, r)
	synctest.Wait()
	return w
}

// flood sends 100 requests in two seconds, and returns those that were taken and those that were not.
func (j *jam) flood(query, authorization string) (taken, refused []*httptest.ResponseRecorder) {
	for range 100 {
		if w := j.ask(query, authorization); w.Code == http.StatusServiceUnavailable {
			refused = append(refused, w)
		} else {
			taken = append(taken, w)
		}
		time.Sleep(20 * time.Millisecond)
	}
	return taken, refused
}

func (j *jam) clear() {
	close(j.release)
	synctest.Wait()
}

func slow(subgraph string) func(*gateway.Config, func(context.Context) error) {
	return func(config *gateway.Config, wait func(context.Context) error) {
		config.Subgraphs[subgraph] = faulty{config.Subgraphs[subgraph], wait}
	}
}

func TestASlowSubgraphTurnsAwayOnlyWhatNeedsIt(t *testing.T) {
	inJam(t, slow("accounts"), func(t *testing.T, j *jam) {
		taken, refused := j.flood(myName, "")
		require.Greater(t, len(refused), 50)
		assert.Regexp(t, "^[123]$", refused[0].Header().Get("Retry-After"))
		assert.Regexp(t, `"code":"UNAVAILABLE","retryAfter":[123]`, refused[0].Body.String())
		assert.Equal(t, "subgraph:accounts", j.causes[0])
		assert.Len(t, j.causes, len(refused))
		assert.Equal(t, http.StatusServiceUnavailable, j.ask(productAndMe, "").Code)
		assert.Equal(t, `{"data":{"product":null}}`, j.ask(`{ product(id: "p1") { name } }`, "").Body.String())

		j.clear()
		for _, w := range append(taken, j.ask(myName, "")) {
			assert.Equal(t, ada, w.Body.String())
		}
	})
}

func TestSlowWritesTurnAwayNoReader(t *testing.T) {
	inJam(t, slow("catalog"), func(t *testing.T, j *jam) {
		_, refused := j.flood(`mutation { rename(id: "p1", name: "x") { id } }`, "")
		assert.NotEmpty(t, refused)
		read := j.ask(`{ product(id: "p1") { name } }`, "")
		j.clear()
		assert.Equal(t, `{"data":{"product":null}}`, read.Body.String())
	})
}

func TestASlowCheckOfCredentialsTurnsAwayOnlyThoseWhoHaveSome(t *testing.T) {
	inJam(t, func(config *gateway.Config, wait func(context.Context) error) {
		config.Admit = func(ctx context.Context, caller gateway.Caller) (context.Context, error) {
			if caller.Header.Get("Authorization") == "" {
				return ctx, nil
			}
			return ctx, wait(ctx)
		}
	}, func(t *testing.T, j *jam) {
		defer j.clear()
		_, refused := j.flood(myName, "Bearer a")
		require.NotEmpty(t, refused)
		assert.Equal(t, "admission", j.causes[0])
		assert.Equal(t, ada, j.ask(myName, "").Body.String())
	})
}

func TestNothingIsRefusedIfTheBacklogHasNoBound(t *testing.T) {
	inJam(t, func(config *gateway.Config, wait func(context.Context) error) {
		slow("accounts")(config, wait)
		config.Backlog = -1
	}, func(t *testing.T, j *jam) {
		defer j.clear()
		for range 4 {
			_, refused := j.flood(myName, "")
			assert.Empty(t, refused)
		}
	})
}

func TestEachProtocolIsToldToComeBackAndStreamsCarryOn(t *testing.T) {
	s := newShop(t)
	open := s.connect("{}")
	gateway.Saturate(s.gateway)

	assert.Equal(t, http.StatusServiceUnavailable, s.call(http.MethodPost, "/", requestBody(myName, "")).status)
	assert.Equal(t, http.StatusServiceUnavailable, s.call(http.MethodPost, "/", requestBody(newReviews, ""), "Accept", "text/event-stream").status)
	source := s.call(http.MethodGet, "/?query="+url.QueryEscape(newReviews), "", "Accept", "text/event-stream", "Last-Event-ID", "c7")
	assert.Equal(t, http.StatusOK, source.status)
	assert.Regexp(t, "^retry: [123]000\nid: c7\n\n$", source.body)

	late := s.dial()
	late.write(`{"type":"connection_init"}`)
	assert.Equal(t, websocket.StatusTryAgainLater, late.closed().Code)

	open.subscribe("a", myName)
	assert.Regexp(t, `"type":"error".*"code":"UNAVAILABLE","retryAfter":[123]`, open.read())
	open.subscribe("b", newReviews)
	s.events <- s.entities["r1"]
	open.expect(`{"id":"b","type":"next","payload":` + bright + `}`)
}
