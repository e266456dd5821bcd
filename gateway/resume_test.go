package gateway_test

import (
	"context"
	"errors"
	"iter"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway"
)

// replaying first sends a review whose cursor is its "after" and a plus, and then the shop's events.
type replaying struct{ *service }

func (s replaying) Subscribe(ctx context.Context, r gateway.Request) iter.Seq2[[]byte, error] {
	first := func(args object) any {
		review := maps.Clone(s.shop.entities["r1"])
		after, _ := args["after"].(string)
		review["cursor"] = after + "+"
		return review
	}
	return func(yield func([]byte, error) bool) {
		if yield(s.respond(r, object{"reviewAdded": first}), nil) {
			s.service.Subscribe(ctx, r)(yield)
		}
	}
}

// withCursors makes reviewAdded resumable.
func withCursors(config *gateway.Config) {
	config.Supergraph = strings.Replace(config.Supergraph, "  body: String", "  cursor: String!\n  body: String", 1)
	reviews := config.Subgraphs["reviews"].(*service)
	review := reviews.schema.Types["Review"]
	review.Fields = append(review.Fields, &ast.FieldDefinition{Name: "cursor", Type: ast.NonNullNamedType("String", nil)})
	config.Subgraphs["reviews"] = replaying{reviews}
}

func TestLastEventIDReplacesAfter(t *testing.T) {
	const literal = `subscription { reviewAdded(after: "a") { body } }`
	s := newShop(t, withCursors, func(config *gateway.Config) {
		config.Approved = func(context.Context, string) (string, error) { return literal, nil }
	})
	const body = `{"reviewAdded":{"body":"Bright"}}`
	for name, c := range map[string]struct{ request, after, data string }{
		"absent":    {requestBody(`subscription { reviewAdded { body } }`, ""), "", body},
		"literal":   {requestBody(literal, ""), "a", body},
		"persisted": {`{"documentId":"reviews"}`, "a", body},
		"variable":  {requestBody(`subscription($after: String) { reviewAdded(after: $after) { body } }`, `{"after":"a","after_":"b"}`), "a", body},
		"default":   {requestBody(`subscription($from: String = "a") { reviewAdded(after: $from) { body } }`, ""), "a", body},
		"fragment":  {requestBody(`subscription { ...F } fragment F on Subscription { reviewAdded(after: "a") { body } }`, ""), "a", body},
		"selected":  {requestBody(`subscription { reviewAdded { cursor } }`, ""), "", `{"reviewAdded":{"cursor":"CURSOR"}}`},
		"aliases":   {requestBody(`subscription { r: reviewAdded { cursor: body at: cursor } }`, ""), "", `{"r":{"cursor":"Bright","at":"CURSOR"}}`},
		"skipped":   {requestBody(`subscription { reviewAdded { cursor @skip(if: true) body } }`, ""), "", body},
	} {
		for last, cursor := range map[string]string{"": c.after + "+", `z"é`: `z"é+`} {
			stream := s.open(c.request, "Last-Event-ID", last)
			data := strings.ReplaceAll(c.data, "CURSOR", strings.ReplaceAll(cursor, `"`, `\"`))
			assert.Equal(t, "event: next\ndata: {\"data\":"+data+"}\nid: "+cursor+"\n\n", stream.event(), name)
		}
	}
}

func TestAnEventStreamOpensWithARetryAndTheClientsPlace(t *testing.T) {
	stream := newShop(t, withCursors).listen(newReviews, "Last-Event-ID", "z")
	for _, want := range []string{`^retry: \d+\n$`, `^id: z\n$`, `^\n$`} {
		line, err := stream.lines.ReadString('\n')
		require.NoError(t, err)
		assert.Regexp(t, want, line)
	}
}

func TestACursorCannotAddLinesToAnEvent(t *testing.T) {
	stream := newShop(t, withCursors).listen(`subscription { reviewAdded(after: "a\n\ndata: b") { body product { name } } }`)
	assert.Equal(t, next(bright), stream.event())
}

func TestLastEventIDIsIgnoredWithoutCursors(t *testing.T) {
	s := newShop(t)
	stream := s.listen(newReviews, "Last-Event-ID", "z")
	s.events <- s.entities["r1"]
	assert.Equal(t, next(bright), stream.event())
}

func TestABrokenResumableSubscriptionIsOneThatClientsRetry(t *testing.T) {
	for name, cause := range map[string]any{"broken": errors.New("connection reset"), "refused for now": `{"errors":` + brokenOff + `}`} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, withCursors)
			k := s.connect("null")
			k.subscribe("a", newReviews)
			k.expect(`{"id":"a","type":"next","payload":` + bright + `}`)
			s.events <- cause
			assert.Equal(t, websocket.CloseError{Code: websocket.StatusTryAgainLater, Reason: "The reviews service is unavailable."}, k.closed())

			stream := s.listen(newReviews)
			assert.Contains(t, stream.event(), "id: +\n")
			s.events <- cause
			assert.Equal(t, next(`{"errors":`+brokenOff+`}`), stream.event())
			assert.Empty(t, stream.event())
		})
	}
}

func TestAResumableEventIsNotSentWithAPartMissing(t *testing.T) {
	const query = `subscription { reviewAdded { body editor { nickname } } }`
	for code, c := range map[string]struct {
		answer string
		err    error
	}{
		"UNAVAILABLE":     {err: errors.New("connection refused")},
		"UNAUTHENTICATED": {answer: `{"errors":` + signIn + `}`},
	} {
		s := newShop(t, withCursors)
		s.answerFor("accounts", c.answer, c.err)
		stream := s.listen(query)
		event := stream.event()
		assert.Contains(t, event, code)
		assert.NotContains(t, event, "id: ", "the client would resume past it")
		assert.Empty(t, stream.event())
	}

	s := newShop(t, withCursors)
	s.entities["c2"]["nickname"] = errors.New("a fault that would only come again")
	assert.Regexp(t, `"Bright".*CONFLICT.*\nid: \+\n`, s.listen(query).event())
}

func TestAClosedGatewayAsksAnEventSourceToComeBack(t *testing.T) {
	s := newShop(t, withCursors)
	s.gateway.Close()
	got := s.call(http.MethodGet, "/?query=subscription{reviewAdded{body}}", "", "Accept", "text/event-stream", "Last-Event-ID", "z")
	assert.Equal(t, http.StatusOK, got.status)
	assert.Equal(t, "text/event-stream; charset=utf-8", got.header.Get("Content-Type"))
	assert.Regexp(t, `^retry: \d+\nid: z\n\n$`, got.body)
}
