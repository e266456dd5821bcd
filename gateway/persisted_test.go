package gateway_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/gateway"
)

const (
	myName = `query Mine { me { name } }`
	ada    = `{"data":{"me":{"name":"Ada"}}}`
)

func hashOf(query string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(query))) }

func automatic(hash string) string {
	return `{"persistedQuery":{"version":1,"sha256Hash":"` + hash + `"}}`
}

func approving(only bool) func(*gateway.Config) {
	return func(config *gateway.Config) {
		config.ApprovedOnly = func(context.Context) bool { return only }
		config.Approved = func(_ context.Context, id string) (string, error) {
			return map[string]string{"mine": myName, hashOf(myName): myName}[id], nil
		}
	}
}

func TestAutomaticPersistedQueries(t *testing.T) {
	s := newShop(t)
	byHash := "/?extensions=" + url.QueryEscape(automatic(hashOf(myName)))
	miss := s.call(http.MethodGet, byHash, "", "Accept", graphqlResponse)
	assert.Equal(t, http.StatusOK, miss.status)
	assert.Equal(t, "no-store", miss.header.Get("Cache-Control"))
	assert.Equal(t, "PersistedQueryNotFound", failureOf(t, miss.body).Message)

	forged := s.call(http.MethodGet, byHash+"&query="+url.QueryEscape(`{ echo }`), "")
	assert.Equal(t, http.StatusBadRequest, forged.status)
	assert.Equal(t, miss.body, s.call(http.MethodGet, byHash, "").body)

	assert.Equal(t, ada, s.call(http.MethodGet, byHash+"&query="+url.QueryEscape(myName), "").body)
	assert.Equal(t, ada, s.call(http.MethodGet, byHash, "").body)
}

func TestAPersistedMutationIsNotRunByGet(t *testing.T) {
	s := newShop(t)
	const rename = `mutation { rename(id: "p1", name: "x") { id } }`
	byHash := "/?extensions=" + url.QueryEscape(automatic(hashOf(rename)))
	assert.Equal(t, http.StatusMethodNotAllowed, s.call(http.MethodGet, byHash+"&query="+url.QueryEscape(rename), "").status)
	assert.Equal(t, http.StatusMethodNotAllowed, s.call(http.MethodGet, byHash, "").status)
	assert.Empty(t, s.fetches)
}

func TestApprovedDocumentsAreFoundHoweverClientsNameThem(t *testing.T) {
	for _, only := range []bool{false, true} {
		s := newShop(t, approving(only))
		for _, body := range []string{
			`{"documentId":"mine"}`, `{"doc_id":"mine"}`, `{"id":"mine","query":null}`, `{"documentId":"sha256:` + hashOf(myName) + `"}`,
			`{"extensions":` + automatic(hashOf(myName)) + `}`, requestBody(myName, ""), `{"id":7,"query":"` + myName + `"}`,
		} {
			assert.Equal(t, ada, s.call(http.MethodPost, "/", body).body, body)
		}
		assert.Equal(t, ada, s.call(http.MethodGet, "/?documentId=mine", "").body)
	}
}

func TestARestrictedCallerRunsNothingElseOnAnyTransport(t *testing.T) {
	s := newShop(t, approving(true))
	k := s.connect("{}")
	for body, code := range map[string]string{
		`{"query":"{ echo }"}`:                                                    "FORBIDDEN",
		`{"query":"{ echo }","documentId":"mine"}`:                                "FORBIDDEN",
		`{"query":"{ echo }","extensions":` + automatic(hashOf(myName)) + `}`:     "FORBIDDEN",
		`{"query":"{ echo }","extensions":` + automatic(hashOf("{ echo }")) + `}`: "FORBIDDEN",
		`{"extensions":` + automatic(hashOf("{ echo }")) + `}`:                    "PERSISTED_QUERY_NOT_IN_LIST",
		`{"documentId":"other"}`:                                                  "PERSISTED_QUERY_NOT_IN_LIST",
	} {
		for _, accept := range []string{"application/json", "text/event-stream", "multipart/mixed"} {
			got := s.call(http.MethodPost, "/", body, "Accept", accept)
			assert.Equal(t, http.StatusForbidden, got.status, body)
			assert.Equal(t, code, failureOf(t, got.body).Extensions.Code, body)
		}
		k.write(`{"id":"a","type":"subscribe","payload":` + body + `}`)
		assert.Regexp(t, `"type":"error".*`+code, k.read(), body)
	}
	assert.Empty(t, s.fetches)
}

func TestChargeIsToldWhatRuns(t *testing.T) {
	charged := make(chan gateway.Usage, 1)
	s := newShop(t, approving(false), func(config *gateway.Config) {
		config.Charge = func(_ context.Context, usage gateway.Usage, header http.Header) error {
			header.Set("Spent", fmt.Sprint(usage.Cost))
			if charged <- usage; usage.Kind == "mutation" {
				return &gateway.Refusal{Code: "FORBIDDEN", Message: "No writes."}
			}
			return nil
		}
	})
	assert.Equal(t, "2", s.call(http.MethodPost, "/", `{"documentId":"mine"}`).header.Get("Spent"))
	assert.Equal(t, gateway.Usage{Kind: "query", Name: "Mine", DocumentID: "mine", Fields: []string{"me"}, Cost: 2}, <-charged)

	refused := s.call(http.MethodPost, "/", `{"documentId":"mine","query":"mutation { a: rename(id: 1, name: \"\") { id } }"}`)
	assert.Equal(t, http.StatusForbidden, refused.status)
	assert.Equal(t, "2", refused.header.Get("Spent"))
	assert.Equal(t, gateway.Usage{Kind: "mutation", Fields: []string{"rename"}, Cost: 2}, <-charged)
}
