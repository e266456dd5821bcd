package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/gateway"
)

// observed returns the option that has a gateway tell of what has ended.
func observed(ended chan<- string) func(*gateway.Config) {
	type operationKey struct{}
	return func(config *gateway.Config) {
		config.Observer = gateway.Observer{
			Operation: func(ctx context.Context, usage gateway.Usage) (context.Context, func(string)) {
				return context.WithValue(ctx, operationKey{}, usage.Kind), func(code string) { ended <- fmt.Sprintf("%s %v %s", usage.Kind, usage.Fields, code) }
			},
			Refused: func(_ context.Context, code string) { ended <- "refused " + code },
			Fetch: func(ctx context.Context, subgraph string) (context.Context, func(error)) {
				return ctx, func(err error) { ended <- fmt.Sprintf("%s for a %s: %v", subgraph, ctx.Value(operationKey{}), err) }
			},
		}
	}
}

func TestAnObserverHearsHowEachOperationEnds(t *testing.T) {
	ended := make(chan string, 10)
	s := newShop(t, observed(ended), accountsWith(func(context.Context) error { return errors.New("down") }))
	for query, want := range map[string][]string{
		`{ errors: products { name } }`: {"catalog for a query: <nil>", "query [products] "},
		productAndMe:                    {"catalog for a query: <nil>", "accounts for a query: down", "query [product me] UNAVAILABLE"},
		`{ product(id: "p1") { name } ... @defer { me { name } } }`: {"catalog for a query: <nil>", "accounts for a query: down", "query [product me] UNAVAILABLE"},
		`mutation { rename(id: "p9", name: "x") { name } }`:         {"catalog for a mutation: <nil>", "mutation [rename] CONFLICT"},
		`{ nothing }`: {"refused GRAPHQL_VALIDATION_FAILED"},
	} {
		s.call(http.MethodPost, "/", requestBody(query, ""), "Accept", "multipart/mixed, application/json")
		var got []string
		for len(ended) > 0 {
			got = append(got, <-ended)
		}
		assert.ElementsMatch(t, want, got, query)
	}
}

func TestAnObserverHearsOfStreams(t *testing.T) {
	ended := make(chan string, 10)
	s := newShop(t, observed(ended))
	k := s.connect(`{}`)
	k.subscribe("1", newReviews)
	<-s.streams
	s.listen(newReviews)
	<-s.streams
	assert.Equal(t, gateway.Connections{WebSocket: 1, SSE: 1}, s.gateway.Connections())

	k.write(`{"type":"complete","id":"1"}`)
	assert.Equal(t, "subscription [reviewAdded] CANCELLED", <-ended)
	s.events <- errors.New("broken")
	assert.Equal(t, "subscription [reviewAdded] UNAVAILABLE", <-ended)
}
