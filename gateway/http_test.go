package gateway_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const graphqlResponse = "application/graphql-response+json"

func TestGet(t *testing.T) {
	s := newShop(t)
	got := s.call(http.MethodGet, "/any/path?"+url.Values{
		"query":         {`query A { echo } query B($id: ID!) { product(id: $id) { name } }`},
		"operationName": {"B"},
		"variables":     {`{"id":"p2"}`},
	}.Encode(), "")
	assert.Equal(t, `{"data":{"product":{"name":"Desk"}}}`, got.body)

	got = s.call(http.MethodGet, "/?query="+url.QueryEscape(`mutation { rename(id: "p1", name: "x") { id } }`), "")
	assert.Equal(t, http.StatusMethodNotAllowed, got.status)
	assert.Equal(t, "POST", got.header.Get("Allow"))
	assert.Equal(t, "Lamp", s.entities["p1"]["name"])
}

func TestMediaTypes(t *testing.T) {
	s := newShop(t)
	for _, c := range []struct {
		accept, media string
		invalid       int
	}{
		{"", "application/json", 200},
		{"*/*", "application/json", 200},
		{"application/json", "application/json", 200},
		{graphqlResponse + ";q=0.5, application/json", "application/json", 200},
		{"*/*, " + graphqlResponse, graphqlResponse, 400},
		{graphqlResponse + ", application/json, text/event-stream, multipart/mixed", graphqlResponse, 400},
	} {
		got := s.call(http.MethodPost, "/", `{"query":"{ me { id } }","variables":null,"operationName":null}`, "Accept", c.accept)
		assert.Equal(t, http.StatusOK, got.status, c.accept)
		assert.Equal(t, c.media+"; charset=utf-8", got.header.Get("Content-Type"), c.accept)
		assert.Equal(t, c.invalid, s.call(http.MethodPost, "/", `{"query":"{"}`, "Accept", c.accept).status, c.accept)
	}
}

func TestMalformedRequests(t *testing.T) {
	s := newShop(t)
	const valid = `{"query":"{ me { id } }"}`
	for says, c := range map[string]struct {
		reply  reply
		status int
	}{
		"GET and POST":                   {s.call(http.MethodPut, "/", valid), 405},
		"Content-Type: application/json": {s.call(http.MethodPost, "/", valid, "Content-Type", "text/plain"), 415},
		"Accept header":                  {s.call(http.MethodPost, "/", valid, "Accept", "text/html"), 406},
		"needs a WebSocket":              {s.call(http.MethodPost, "/", requestBody(newReviews, "")), 406},
		"not valid JSON":                 {s.call(http.MethodPost, "/", `{ me { id } }`), 400},
		"one JSON object":                {s.call(http.MethodPost, "/", `[`+valid+`]`), 400},
		"must be strings":                {s.call(http.MethodPost, "/", `{"query":1}`), 400},
		`no "query"`:                     {s.call(http.MethodGet, "/", ""), 400},
		`"variables" must be`:            {s.call(http.MethodPost, "/", `{"query":"{echo}","variables":"{}"}`), 400},
		`"extensions" must be`:           {s.call(http.MethodGet, "/?query={echo}&extensions=x", ""), 400},
	} {
		assert.Equal(t, c.status, c.reply.status, says)
		assert.Contains(t, failureOf(t, c.reply.body).Message, says)
	}

	large := s.call(http.MethodPost, "/", valid+strings.Repeat(" ", 1<<20))
	assert.Equal(t, http.StatusRequestEntityTooLarge, large.status)
	assert.Equal(t, "LIMIT_EXCEEDED", failureOf(t, large.body).Extensions.Code)
	assert.Empty(t, s.fetches)
}

func TestABodyMayStartWithAByteOrderMark(t *testing.T) {
	assert.Equal(t, ada, newShop(t).call(http.MethodPost, "/", "\uFEFF"+requestBody(myName, "")).body)
}
