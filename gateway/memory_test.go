package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

const tooLarge = `{"data":null,"errors":[{"message":"The response is larger than 64 MB.","extensions":{"code":"LIMIT_EXCEEDED"}}]}`

func numbered(format string, count int) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestFetchingStopsWhenTheAnswersTogetherAreTooLarge(t *testing.T) {
	s := newShop(t)
	s.answerFor("catalog", `{"data":{`+numbered(`"a%d":{"id":"p1"},`, 20)+`"more":"`+strings.Repeat("a", 10<<20)+`"}}`, nil)
	assert.Equal(t, tooLarge, s.ask(`mutation {`+numbered(` a%d: rename(id: "p1", name: "") { id }`, 20)+`}`))
	assert.Len(t, s.fetches, 7)
}

func TestRepeatingAnErrorCannotGrowWithoutEnd(t *testing.T) {
	s := newShop(t)
	s.entities["p1"]["reviews"] = slices.Repeat([]any{s.entities["r1"]}, 100)
	s.entities["c1"]["nickname"] = errors.New(strings.Repeat("a", 1<<20))
	got := s.ask(`{ product(id: "p1") { reviews { author { nickname } } } }`)
	assert.Equal(t, tooLarge, got[:min(len(got), 200)])
}

func TestDeferredFetchesTakeTurnsAtASubgraph(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		release := make(chan struct{})
		gw, err := gateway.New(gateway.Config{Supergraph: supergraphSDL(t), Subgraphs: map[string]gateway.Subgraph{
			"accounts": faulty{parrot{new(`{"data":{}}`)}, func(context.Context) error {
				calls.Add(1)
				<-release
				return nil
			}},
		}})
		require.NoError(t, err)
		defer gw.Close()
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(requestBody(`{`+numbered(` ... @defer { a%d: me { id } }`, 20)+`}`, "")))
		r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"multipart/mixed"}}
		w := httptest.NewRecorder()
		go gw.ServeHTTP(w, r)

		synctest.Wait()
		assert.EqualValues(t, 4, calls.Load())
		close(release)
		synctest.Wait()
		assert.Equal(t, 20, strings.Count(w.Body.String(), `"path":[]`))
	})
}
