package gateway_test

import (
	"context"
	"encoding/json"
	"iter"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

// parrot is a subgraph that gives one answer to everything.
type parrot struct{ answer *string }

func (p parrot) Execute(context.Context, gateway.Request) ([]byte, error) {
	return []byte(*p.answer), nil
}

func (p parrot) Subscribe(context.Context, gateway.Request) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) { yield([]byte(*p.answer), nil) }
}

// overParrots returns a function that serves a request while every subgraph gives the answer.
func overParrots(f *testing.F) func(r *http.Request, answer string) *httptest.ResponseRecorder {
	sdl, err := os.ReadFile("testdata/supergraph.graphqls")
	require.NoError(f, err)
	p := parrot{new(string)}
	gw, err := gateway.New(gateway.Config{
		Supergraph: string(sdl), Logger: slog.New(slog.DiscardHandler),
		Subgraphs: map[string]gateway.Subgraph{"accounts": p, "catalog": p, "inventory": p, "reviews": p},
	})
	require.NoError(f, err)
	f.Cleanup(gw.Close)
	return func(r *http.Request, answer string) *httptest.ResponseRecorder {
		*p.answer = answer
		r.Header.Set("Content-Type", "application/json")
		w := httptest.NewRecorder()
		gw.ServeHTTP(w, r)
		return w
	}
}

func FuzzAnyOperationGetsAGraphQLResponse(f *testing.F) {
	serve := overParrots(f)
	f.Add(longQuery, ``, `{"data":{"products":[{"name":"a","sku":"b","id":"1"}],"_0":[{"reviews":[null]}]}}`)
	f.Add(echo, `{"filter":{"text":"a","sizes":[1]},"pick":{"id":1},"ids":"x"}`, `{"errors":[{"message":"m","path":["_0",0,"x"]}]}`)
	f.Add(`query($a: Boolean = true, $n: Int) { media { ...F @skip(if: $a) } products(first: $n) { ... @defer { rating } } }
		fragment F on Medium { stars ... on Book { sequel { __typename } } }`, `{"a":false,"n":3}`, `{"data":{"media":[{"__typename":"Book","id":1}]}}`)
	f.Add(`mutation { a: praise(id: 1) { product { shipping } } rename(id: 1, name: "") { status } }`, `null`, `{"data":{"a":{"product":{"id":1}}}}`)
	f.Add(`{ __type(name: "Product") { fields { name } } mentions { ... on Node { id } } }`, ``, `{"data":null}`)
	f.Fuzz(func(t *testing.T, query, variables, answer string) {
		body, err := json.Marshal(gateway.Request{Query: query, Variables: []byte(variables)})
		if err != nil {
			return
		}
		w := serve(httptest.NewRequest(http.MethodPost, "/", strings.NewReader(string(body))), answer)
		require.Less(t, w.Code, 500, w.Body.String())
		require.True(t, json.Valid(w.Body.Bytes()), w.Body.String())
	})
}

func FuzzAnyRequestIsAnsweredOrRefused(f *testing.F) {
	serve := overParrots(f)
	f.Add(`{"query":"{echo}","extensions":`+automatic(hashOf("{echo}"))+`}`, "", "multipart/mixed;deferSpec=20220824, */*;q=0.1", "br;q=0.5, gzip")
	f.Add("", "documentId=sha256:a&variables={}&extensions=null", "text/event-stream", `W/"a"`)
	f.Add(requestBody(newReviews, ""), "", "text/event-stream;q=NaN", "*")
	f.Fuzz(func(t *testing.T, body, parameters, accept, other string) {
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		if body == "" {
			r.Method = http.MethodGet
		}
		r.URL.RawQuery, r.Header = parameters, http.Header{"Accept": {accept}, "Accept-Encoding": {other}, "If-None-Match": {other}}
		require.Less(t, serve(r, `{"data":{"echo":"a"}}`).Code, 500)
	})
}

func FuzzAnySupergraphIsLoadedOrRefused(f *testing.F) {
	sdl, err := os.ReadFile("testdata/supergraph.graphqls")
	require.NoError(f, err)
	f.Add(string(sdl))
	f.Fuzz(func(t *testing.T, sdl string) {
		gw, err := gateway.New(gateway.Config{Supergraph: sdl})
		require.NotEqual(t, gw == nil, err == nil)
		if gw != nil {
			_, _ = gw.Plan(longQuery, "") // It must not panic.
			gw.Close()
		}
	})
}
