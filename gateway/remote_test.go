package gateway_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/gateway"
)

// at makes the gateway reach a subgraph by the supergraph's URL for it.
func at(subgraph, url string) func(*gateway.Config) {
	return func(config *gateway.Config) {
		delete(config.Subgraphs, subgraph)
		config.Supergraph = strings.Replace(config.Supergraph, "http://"+subgraph+".invalid/graphql", url, 1)
	}
}

// newRemoteReviews returns a shop whose reviews subgraph is another gateway,
// which answers root fields as the subgraph would.
func newRemoteReviews(t *testing.T, options ...func(*gateway.Config)) (front, back *shop, callers chan gateway.Caller) {
	callers = make(chan gateway.Caller, 10)
	back = newShop(t, func(config *gateway.Config) {
		config.Admit = func(ctx context.Context, caller gateway.Caller) (context.Context, error) {
			if callers <- caller; caller.Header.Get("Authorization") == "expired" {
				return nil, &gateway.Refusal{Status: http.StatusUnauthorized, Code: "UNAUTHENTICATED", Message: "Expired."}
			}
			return ctx, nil
		}
	})
	return newShop(t, append(options, at("reviews", back.server.URL))...), back, callers
}

func TestRemoteGetsOnlyTheAuthorization(t *testing.T) {
	front, _, callers := newRemoteReviews(t)
	got := front.call(http.MethodPost, "/", requestBody(`{ featured { title } }`, ""), "Authorization", "Bearer a", "Cookie", "c=1")
	assert.Equal(t, `{"data":{"featured":[{"title":"Tides"},{"title":"Moons"}]}}`, got.body)
	header := (<-callers).Header
	assert.Equal(t, "Bearer a", header.Get("Authorization"))
	assert.Equal(t, []string{"application/json"}, header.Values("Accept"))
	assert.Empty(t, header.Get("Cookie"))
}

func TestForwardChoosesTheHeaders(t *testing.T) {
	front, _, callers := newRemoteReviews(t, func(config *gateway.Config) {
		config.Forward = func(context.Context) http.Header { return http.Header{"Tenant": {"north"}} }
	})
	front.call(http.MethodPost, "/", requestBody(`{ reviews { id } }`, ""), "Authorization", "Bearer a")
	header := (<-callers).Header
	assert.Equal(t, "north", header.Get("Tenant"))
	assert.Empty(t, header.Get("Authorization"))
}

func TestRemoteRefusalsReachTheClient(t *testing.T) {
	front, _, _ := newRemoteReviews(t)
	assert.JSONEq(t, `{"data":{"node":null},"errors":[{"message":"Expired.","path":["node"],"extensions":{"code":"UNAUTHENTICATED"}}]}`,
		front.call(http.MethodPost, "/", requestBody(`{ node(id: 1) { id } }`, ""), "Authorization", "expired").body)

	k := front.connect(`{"Authorization":"expired"}`)
	k.subscribe("a", newReviews)
	assert.Regexp(t, `"type":"error".*UNAUTHENTICATED`, k.read())
}

func TestRemoteFailuresLeakNothing(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
		_, _ = io.WriteString(w, `{"data":{"node":{"id":"upstream 10.0.0.7"}}}`)
	}))
	defer proxy.Close()
	s := newShop(t, at("reviews", proxy.URL))
	assert.JSONEq(t,
		`{"data":{"node":null},"errors":[{"message":"The reviews service is unavailable.","path":["node"],"extensions":{"code":"UNAVAILABLE"}}]}`,
		s.ask(`{ node(id: 1) { id } }`))
	assert.Equal(t, next(`{"errors":`+brokenOff+`}`), s.listen(newReviews).event())
}

func TestRemoteSubscription(t *testing.T) {
	front, back, callers := newRemoteReviews(t)
	k := front.connect(`{"authorization":"Bearer a"}`)
	k.subscribe("a", newReviews)
	assert.JSONEq(t, `{"Authorization":"Bearer a"}`, string((<-callers).Init))
	back.events <- back.entities["r1"]
	k.expect(`{"id":"a","type":"next","payload":` + bright + `}`)
	back.events <- nil
	k.expect(`{"id":"a","type":"complete"}`)
	<-back.streams

	k.subscribe("a", newReviews)
	stream := <-back.streams
	k.write(`{"id":"a","type":"complete"}`)
	<-stream.Done()

	k.subscribe("b", newReviews)
	back.events <- `{"errors":` + signIn + `}`
	k.expect(`{"id":"b","type":"error","payload":` + signIn + `}`)
}

func TestABrokenRemoteStreamIsNeverComplete(t *testing.T) {
	for name, breakOff := range map[string]func(back *shop){
		"the subgraph closes":         func(back *shop) { back.gateway.Close() },
		"the subgraph's source fails": func(back *shop) { back.events <- errors.New("lost") },
	} {
		t.Run(name, func(t *testing.T) {
			front, back, _ := newRemoteReviews(t)
			k := front.connect("{}")
			k.subscribe("a", newReviews)
			<-back.streams
			breakOff(back)
			k.expect(`{"id":"a","type":"error","payload":` + brokenOff + `}`)
		})
	}
}

func TestOneCallersBadRequestsDoNotOpenTheBreaker(t *testing.T) {
	strict := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer a" {
			http.Error(w, "Who?", http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, `{"data":{"me":{"name":"Ada"}}}`)
	}))
	defer strict.Close()
	s := newShop(t, at("accounts", strict.URL))
	ask := func(authorization string) string {
		k := s.connect(`{"Authorization":"` + authorization + `"}`)
		k.subscribe("a", myName)
		return k.read()
	}
	for _, bad := range []string{`Bearer b`, `Bearer\na`} {
		for range 10 {
			assert.Contains(t, ask(bad), "UNAVAILABLE")
		}
		assert.Contains(t, ask(`Bearer a`), ada, bad)
	}
	assert.Contains(t, ask(`Bearer a\r\n`), ada, "as when a token is read from a file")
}

func TestARemoteHasADeadlineOutsideAGateway(t *testing.T) {
	var hasDeadline bool
	_, err := gateway.Remote(newShop(t).server.URL, func(ctx context.Context) http.Header {
		_, hasDeadline = ctx.Deadline()
		return nil
	}).Execute(t.Context(), gateway.Request{Query: myName})
	assert.NoError(t, err)
	assert.True(t, hasDeadline)
}
