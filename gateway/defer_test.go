package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func firstPayload(data string) string { return `{"data":` + data + `,"hasNext":true}` }

func lastPayload(items string) string { return `{"incremental":[` + items + `],"hasNext":false}` }

func TestTheFirstPayloadComesWhileDeferredFieldsAreHeldBack(t *testing.T) {
	for _, c := range []struct{ name, query, held, first, rest string }{
		{"another subgraph, in a list", `{ products { name ... @defer(label: "a \"b\"") { rating } } }`, "rating",
			`{"products":[{"name":"Lamp"},{"name":"Desk"}]}`,
			`{"data":{"rating":3},"path":["products",0],"label":"a \"b\""},{"data":{"rating":4},"path":["products",1],"label":"a \"b\""}`},
		{"the same subgraph, by its key", `{ me { name ...More @defer } } fragment More on Customer { id nickname }`, "nickname",
			`{"me":{"name":"Ada"}}`, `{"data":{"id":"c1","nickname":"A"},"path":["me"]}`},
		{"a subgraph that the first payload also asks", `{ product(id: "p2") { rating ... @defer { reviews { body } } } }`, "body",
			`{"product":{"rating":4}}`, `{"data":{"reviews":[{"body":"Solid"}]},"path":["product"]}`},
		{"a root field", `{ product(id: "p1") { name } ... @defer { media { title } } }`, "media",
			`{"product":{"name":"Lamp"}}`, `{"data":{"media":[{"title":"Moons"},{"title":"Tides"}]},"path":[]}`},
		{"everything", `{ ... @defer { me { id } } }`, "me", `{}`, `{"data":{"me":{"id":"c1"}},"path":[]}`},
		{"a key that takes a fetch", `{ node(id: "c1") { ... on Customer @defer { points } } }`, "email",
			`{"node":{}}`, `{"data":{"points":5},"path":["node"]}`},
		{"what a field requires", `{ product(id: "p1") { name ... @defer { shipping } } }`, "price",
			`{"product":{"name":"Lamp"}}`, `{"data":{"shipping":100},"path":["product"]}`},
		{"one member of an interface", `{ media { title ... on Film @defer { minutes } } }`, "minutes",
			`{"media":[{"title":"Moons"},{"title":"Tides"}]}`, `{"data":{"minutes":90},"path":["media",1]}`},
		{"a field of an interface", `{ media { id ... @defer { title } } }`, "title",
			`{"media":[{"id":"b1"},{"id":"f1"}]}`, `{"data":{"title":"Moons"},"path":["media",0]},{"data":{"title":"Tides"},"path":["media",1]}`},
		{"the type of an @interfaceObject", `{ featured { stars ... on Book @defer { pages } } }`, "__typename",
			`{"featured":[{"stars":4},{"stars":5}]}`, `{"data":{"pages":200},"path":["featured",1]}`},
		{"a value with no key, in another subgraph", `{ shop { address { city ... @defer { dock } } } }`, "dock",
			`{"shop":{"address":{"city":"Oslo"}}}`, `{"data":{"dock":4},"path":["shop","address"]}`},
		{"a field both deferred and not", `{ me { name } ... @defer { me { name points } } }`, "points",
			`{"me":{"name":"Ada"}}`, `{"data":{"me":{"name":"Ada","points":5}},"path":[]}`},
		{"a fragment both deferred and not", `{ me { ...F @defer(label: "f") ...F } } fragment F on Customer { name }`, "_entities",
			`{"me":{"name":"Ada"}}`, `{"data":{"name":"Ada"},"path":["me"],"label":"f"}`},
		{"a fragment that only wraps another", `{ me { ... @defer { ... @defer(label: "in") { name } } } }`, "name",
			`{"me":{}}`, `{"data":{"name":"Ada"},"path":["me"],"label":"in"}`},
		{"the last field of a mutation", `mutation { rename(id: "p1", name: "Light") { name ... @defer { rating } } }`, "rating",
			`{"rename":{"name":"Light"}}`, `{"data":{"rating":3},"path":["rename"]}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newPartsShop(t)
			assert.Equal(t, []string{firstPayload(c.first), lastPayload(c.rest)}, s.parts(c.query, "", s.hold(c.held)))
		})
	}
}

func TestAValueWithNoKeyIsFetchedOnceAndSentLater(t *testing.T) {
	s := newPartsShop(t)
	assert.Equal(t, []string{firstPayload(`{"shop":{"address":{}}}`), lastPayload(`{"data":{"city":"Oslo"},"path":["shop","address"]}`)},
		s.parts(`{ shop { address { ... @defer { city } } } }`, ""))
	assert.Equal(t, []string{"catalog"}, s.fetches)
}

func TestDeferredFragmentsDoNotWaitForEachOther(t *testing.T) {
	s := newPartsShop(t)
	assert.Equal(t, []string{
		firstPayload(`{"me":{"id":"c1"}}`),
		`{"incremental":[{"data":{"name":"Ada"},"path":["me"]}],"hasNext":true}`,
		lastPayload(`{"data":{"nickname":"A"},"path":["me"]}`),
	}, s.parts(`{ me { id ... @defer { nickname } ... @defer { name } } }`, "", func() {}, s.hold("nickname")))
}

func TestANestedFragmentFollowsItsParent(t *testing.T) {
	s := newPartsShop(t)
	assert.Equal(t, []string{
		firstPayload(`{"product":{}}`),
		`{"incremental":[{"data":{"reviews":[{"id":"r3"}]},"path":["product"]}],"hasNext":true}`,
		lastPayload(`{"data":{"body":"Solid"},"path":["product","reviews",0]}`),
	}, s.parts(`{ product(id: "p2") { ... @defer { reviews { id ... @defer { body } } } } }`, "", s.hold("reviews"), s.hold("body")))
}

func TestIfChoosesWhetherToDefer(t *testing.T) {
	s := newPartsShop(t)
	const query = `query($later: Boolean) { me { id ... @defer(if: $later) { name } } }`
	whole := []string{`{"data":{"me":{"id":"c1","name":"Ada"}}}`}
	assert.Equal(t, whole, s.parts(query, `{"later":false}`))
	assert.Equal(t, whole, s.parts(`{ me { id ... @defer(if: false) { name } } }`, ""))
	assert.Equal(t, whole, s.parts(`{ me { id name ... @defer @skip(if: true) { points } } }`, ""))
	assert.Equal(t, []string{"accounts", "accounts", "accounts"}, s.fetches)
	assert.Len(t, s.parts(query, `{"later":true}`), 2)
	assert.Len(t, s.parts(query, ""), 2)
}

func TestAWholeResponseCostsNoMoreForDefer(t *testing.T) {
	s := newShop(t)
	assert.Equal(t, `{"data":{"me":{"name":"Ada","id":"c1"}}}`, s.ask(`{ me { ... @defer { name } id } }`))
	assert.Equal(t, []string{"accounts"}, s.fetches)
}

func TestDeferredFetchesDoNotGrowWithLists(t *testing.T) {
	s := newPartsShop(t)
	var list []any
	for n := range 100 {
		list = append(list, s.addProduct(n+3, "Chair", s.entities["m1"]))
	}
	s.root["products"] = list
	payloads := s.parts(`{ products { id ... @defer { name rating } } }`, "")
	require.Len(t, payloads, 2)
	assert.Equal(t, 100, strings.Count(payloads[1], `"path"`))
	assert.ElementsMatch(t, []string{"catalog", "catalog", "reviews"}, s.fetches)
}

func TestANullStopsAtItsDeferredFragment(t *testing.T) {
	s := newPartsShop(t)
	s.entities["p2"]["rating"] = errors.New("uncounted")
	s.hold("stock") // Nothing waits for what is nested in a fragment that failed.
	assert.Equal(t, []string{
		firstPayload(`{"product":{"name":"Desk"}}`),
		lastPayload(`{"data":null,"errors":[{"message":"uncounted","path":["product","id"],` + conflict + `}],"path":["product"]}`),
	}, s.parts(`{ product(id: "p2") { name ... @defer { id: rating ... @defer { stock } } } }`, ""))
}

func TestNothingIsSentUnderANull(t *testing.T) {
	s := newPartsShop(t)
	s.entities["p2"]["rating"] = errors.New("uncounted")
	const uncounted = `"errors":[{"message":"uncounted","path":["product","rating"],` + conflict + `}]`
	s.hold("stock")
	assert.Equal(t, []string{`{"data":{"product":null},` + uncounted + `,"hasNext":false}`},
		s.parts(`{ product(id: "p2") { rating ... @defer { stock } } }`, ""))
	assert.Equal(t, []string{`{"data":{"product":null},"hasNext":false}`}, s.parts(`{ product(id: "none") { ... @defer { stock } } }`, ""))

	assert.Equal(t, []string{`{"data":{"product":null},` + uncounted + `,"hasNext":true}`, lastPayload(`{"data":{"product":null},"path":[]}`)},
		s.parts(`{ product(id: "p2") { rating } ... @defer { product(id: "p2") { name } } }`, ""), "a later payload does not fill a null in")
	assert.Equal(t, []string{firstPayload(`{"product":{}}`), lastPayload(`{"data":{"product":null},` + uncounted + `,"path":[]}`)},
		s.parts(`{ product(id: "p2") { ... @defer { stock } } ... @defer { product(id: "p2") { rating } } }`, ""), "a later null ends what was owed")
}

func TestAnErrorComesWithItsField(t *testing.T) {
	s := newPartsShop(t)
	s.root["window"].(object)["notice"] = errors.New("blank")
	assert.Equal(t, []string{
		firstPayload(`{"window":{}}`),
		lastPayload(`{"data":{"notice":null},"errors":[{"message":"blank","path":["window","notice"],` + conflict + `}],"path":["window"]}`),
	}, s.parts(`{ window { ... @defer { notice { __typename } } } }`, ""))
}

func TestADeferredFragmentThatFailsSaysWhy(t *testing.T) {
	s := newPartsShop(t)
	s.entities["c1"]["hiddenIn"] = "inventory"
	assert.Regexp(t, `^{"incremental":\[{"data":null,"errors":.*"path":\["me"\].*NOT_FOUND`, s.parts(`{ me { ... @defer { points } } }`, "")[1])

	s.answerFor("reviews", "", errors.New("refused"))
	const down = `{"data":null,"errors":[{"message":"The reviews service is unavailable.","extensions":{"code":"UNAVAILABLE"}}],"path":`
	assert.Equal(t, []string{firstPayload(`{"products":[{},{}]}`), lastPayload(down + `["products",0]},` + down + `["products",1]}`)},
		s.parts(`{ products { ... @defer { rating } } }`, ""))
}

func TestDeferKeepsMutationsInTurn(t *testing.T) {
	s := newPartsShop(t)
	got := merged(t, s.parts(`mutation {
		... @defer { a: rename(id: "p1", name: "Light") { ... @defer { name rating } } }
		b: praise(id: "p1") { __typename }
		c: rename(id: "p1", name: "Torch") { name ... @defer { rating } }
	}`, "")...)
	assert.Equal(t, merged(t, `{"data":{"a":{"name":"Light","rating":3},"b":{"__typename":"Praise"},"c":{"name":"Torch","rating":4}}}`), got)
}

func TestASubscriptionIgnoresDefer(t *testing.T) {
	s := newPartsShop(t)
	p, _ := s.compile(`subscription { reviewAdded { ... @defer { body } } }`, "")
	assert.False(t, p.Incremental())
	assert.Equal(t, "{ reviewAdded { body } }", p.Response.String())
}

// TestMain finds any goroutine that is left behind.
func TestAClientThatLeavesEndsTheDeferredFetches(t *testing.T) {
	s := newPartsShop(t)
	s.hold("points")
	const query = `{ me { id ... @defer { points } } }`
	gone := errors.New("gone")
	require.ErrorIs(t, s.stream(t.Context(), query, "", func(string) error { return gone }), gone)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	payloads := 0
	require.ErrorIs(t, s.stream(ctx, query, "", func(string) error {
		payloads++
		cancel()
		return nil
	}), context.Canceled)
	assert.Equal(t, 1, payloads)
}

func TestLabelsAreStaticAndUnique(t *testing.T) {
	s := newShop(t)
	assert.Contains(t, s.ask(`query($l: String) { ... @defer(label: $l) { me { id } } }`), "not a variable")
	assert.Contains(t, s.ask(`{ ... @defer(label: "a") { me { ... @defer(label: "a") { id } } } }`), "is on more than one @defer")
	assert.NotContains(t, s.ask(`{ me { ...F } regular { ...F } } fragment F on Customer { ... @defer(label: "a") { id } }`), "errors")
}

func TestDeferHasLimits(t *testing.T) {
	s := newPartsShop(t)
	repeated := func(n int) string { return "{ me { name " + strings.Repeat("... @defer { name } ", n) + "} }" }
	assert.NotContains(t, s.ask(repeated(100)), "errors")
	assert.Contains(t, s.ask(repeated(101)), "defers more than 100 fragments")

	doubling := "{ me { ...F0 } } fragment F40 on Customer { id }"
	for i := range 40 {
		doubling += fmt.Sprintf(" fragment F%d on Customer { ...F%d @defer ...F%[2]d @defer }", i, i+1)
	}
	assert.Contains(t, s.ask(doubling), "LIMIT_EXCEEDED")

	s.entities["c1"]["name"] = strings.Repeat("a", 1<<20)
	payloads := s.parts(repeated(100), "")
	require.Len(t, payloads, 2)
	assert.Regexp(t, `^{"errors":.*larger than 64 MB.*"hasNext":false}$`, payloads[1])
}
