package gateway_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFederation(t *testing.T) {
	for _, c := range []struct {
		name, query, data string
		fetches           []string
	}{
		{"one subgraph", `{ products { name __typename } __typename }`,
			`{"products":[{"name":"Lamp","__typename":"Product"},{"name":"Desk","__typename":"Product"}],"__typename":"Query"}`, []string{"catalog"}},
		{"a key", `{ products { rating name } }`,
			`{"products":[{"rating":3,"name":"Lamp"},{"rating":4,"name":"Desk"}]}`, []string{"catalog", "reviews"}},
		{"a compound, nested key and @override", `{ products { stock } }`,
			`{"products":[{"stock":1},{"stock":2}]}`, []string{"catalog", "inventory"}},
		{"a key that is in a third subgraph", `{ reviews { editor { points } } }`,
			`{"reviews":[{"editor":{"points":8}},{"editor":null},{"editor":{"points":5}}]}`, []string{"reviews", "accounts", "inventory"}},
		{"out of a subgraph that cannot resolve the entity", `{ lowStock { maker { name } } }`,
			`{"lowStock":[{"maker":{"name":"Acme"}}]}`, []string{"inventory", "catalog"}},
		{"@requires, with other arguments than the client's", `{ product(id: "p1") { price shipping } }`,
			`{"product":{"price":100,"shipping":100}}`, []string{"catalog", "inventory"}},
		{"@requires, out and back", `{ lowStock { reorder } }`,
			`{"lowStock":[{"reorder":true}]}`, []string{"inventory", "catalog", "reviews", "inventory"}},
		{"@requires, with fragments", `{ products { shelfSpace packaging { ... on Crate { folds: litres } } } }`,
			`{"products":[{"shelfSpace":1,"packaging":{"folds":1}},{"shelfSpace":2,"packaging":{}}]}`, []string{"catalog", "inventory"}},
		{"an @external key, in the subgraph that owns it", `{ a: ticket(id: "t1") { ... on Refund { id } } b: ticket(id: "t2") { ... on Repair { id covered } } }`,
			`{"a":{"id":"t1"},"b":{"id":"t2","covered":false}}`, []string{"accounts", "inventory"}},
		{"a union whose members differ, on a path that one subgraph has", `{ window { notice { ... on Launch { headline } ... on Closure { days } } } }`,
			`{"window":{"notice":{"headline":"Stools"}}}`, []string{"catalog"}},
		{"a union whose members differ, on a shared path", `{ shop { sign { notice { ... on Sale { percent } ... on Closure { days } } } } }`,
			`{"shop":{"sign":{"notice":{"percent":20}}}}`, []string{"catalog"}},
		{"from one @interfaceObject to another", `{ featured { stars copies } }`,
			`{"featured":[{"stars":4,"copies":7},{"stars":5,"copies":2}]}`, []string{"reviews", "inventory"}},
		{"@provides", `{ reviews { author { name } } }`,
			`{"reviews":[{"author":{"name":"Ada"}},{"author":{"name":"Bo"}},{"author":{"name":"Ada"}}]}`, []string{"reviews"}},
		{"@external where it is not provided", `{ reviews { editor { name } } }`,
			`{"reviews":[{"editor":{"name":"Bo"}},{"editor":null},{"editor":{"name":"Ada"}}]}`, []string{"reviews", "accounts"}},
		{"@shareable joins a fetch that is needed anyway", `{ shop { address { dock } } lowStock { sku } }`,
			`{"shop":{"address":{"dock":4}},"lowStock":[{"sku":"sku2"}]}`, []string{"inventory"}},
		{"@shareable goes where the most is provided", `{ regular { name } }`, `{"regular":{"name":"Bo"}}`, []string{"reviews"}},
		{"@shareable values with no key", `{ shop { address { dock city } } }`,
			`{"shop":{"address":{"dock":4,"city":"Oslo"}}}`, []string{"catalog", "inventory"}},
		{"an interface's stub", `{ node(id: "c1") { id ... on Product { name } ... on Customer { name } } }`,
			`{"node":{"id":"c1","name":"Ada"}}`, []string{"reviews", "accounts"}},
		{"a union", `{ mentions { __typename ... on Node { id } ... on Product { x: name } ... on Review { x: body } } }`,
			`{"mentions":[{"__typename":"Product","id":"p1","x":"Lamp"},{"__typename":"Customer","id":"c2"},{"__typename":"Review","id":"r3","x":"Solid"}]}`,
			[]string{"reviews", "catalog"}},
		{"into an @interfaceObject", `{ media { stars } }`, `{"media":[{"stars":5},{"stars":4}]}`, []string{"catalog", "reviews"}},
		{"within an @interfaceObject", `{ featured { stars } }`, `{"featured":[{"stars":4},{"stars":5}]}`, []string{"reviews"}},
		{"out of an @interfaceObject", `{ featured { __typename title ... on Book { pages stars } } }`,
			`{"featured":[{"__typename":"Film","title":"Tides"},{"__typename":"Book","title":"Moons","pages":200,"stars":5}]}`, []string{"reviews", "catalog"}},
		{"aliases that take the names of keys", `{ product(id: "p1") { id: name sku: rating maker: stock __typename: sku } }`,
			`{"product":{"id":"Lamp","sku":3,"maker":1,"__typename":"sku1"}}`, []string{"catalog", "reviews", "inventory"}},
		{"fragments", `{ me { ...A ...B } } fragment A on Customer { name ...B } fragment B on Node { id ... on Customer { points name } }`,
			`{"me":{"name":"Ada","id":"c1","points":5}}`, []string{"accounts", "inventory"}},
		{"nothing to fetch for a null", `{ product(id: "none") { rating } }`, `{"product":null}`, []string{"catalog"}},
		{"everything skipped", `{ me { name @skip(if: true) } }`, `{"me":{}}`, []string{"accounts"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newShop(t)
			assert.Equal(t, `{"data":`+c.data+`}`, s.ask(c.query))
			assert.ElementsMatch(t, c.fetches, s.fetches)
		})
	}
}

func TestEachMemberComesFromTheSubgraphThatKnowsItsKey(t *testing.T) {
	s := newShop(t)
	const query = `query($id: ID!) { ticket(id: $id) { ... on Refund { id amount } ... on Repair { id part } } }`
	assert.Equal(t, `{"data":{"ticket":{"id":"t1","amount":30}}}`, s.ask(query, `{"id":"t1"}`))
	assert.Equal(t, `{"data":{"ticket":{"id":"t2","part":"Hinge"}}}`, s.ask(query, `{"id":"t2"}`))
}

func TestAnInterfaceFieldThatNoSubgraphHasWholeIsRefused(t *testing.T) {
	s := newShop(t)
	for _, selection := range []string{"id", "id ... on Repair { id }", "... on Refund { id } id"} {
		assert.Contains(t, s.ask(`{ ticket(id: "t1") { `+selection+` } }`), "No subgraph can give Ticket.id for every type")
	}
	assert.Empty(t, s.fetches)
}

func TestASharedUnionHasOnlyTheMembersThatAllItsSubgraphsHave(t *testing.T) {
	s := newShop(t)
	s.root["shop"].(object)["sign"] = s.root["window"]
	assert.JSONEq(t, `{
		"data":{"shop":{"sign":{"notice":{"__typename":"Launch","headline":null}}}},
		"errors":[{
			"message":"The value's type is not one that every subgraph sharing its field has.",
			"path":["shop","sign","notice","headline"],"extensions":{"code":"INTERNAL"}}]}`,
		s.ask(`{ shop { sign { notice { __typename ... on Launch { headline } } } } }`))
}

func TestConditionsChooseThePlan(t *testing.T) {
	s := newShop(t)
	const query = `query($more: Boolean!, $brief: Boolean = true) { me { id ... @include(if: $more) { points } name @skip(if: $brief) } }`
	assert.Equal(t, `{"data":{"me":{"id":"c1"}}}`, s.ask(query, `{"more":false}`))
	assert.Equal(t, []string{"accounts"}, s.fetches)
	assert.Equal(t, `{"data":{"me":{"id":"c1","points":5,"name":"Ada"}}}`, s.ask(query, `{"more":true,"brief":false}`))
	assert.Equal(t, `{"data":{"me":{"id":"c1","points":5}}}`, s.ask(query, `{"more":true}`))
}

func TestFetchesDoNotGrowWithLists(t *testing.T) {
	count := func(products int) int {
		s := newShop(t)
		var list []any
		for n := range products {
			product := s.addProduct(n+3, "Chair", s.entities["m1"])
			product["reviews"] = s.root["reviews"]
			list = append(list, product)
		}
		s.root["products"] = list
		assert.NotContains(t, s.ask(`{ products { shipping reviews { editor { name points } } } }`), "errors")
		return len(s.fetches)
	}
	assert.Equal(t, count(2), count(100))
}

func TestAnEntityIsFetchedOnceWhereverItAppears(t *testing.T) {
	s := newShop(t)
	s.ask(`{ reviews { author { email } editor { email } } }`)
	assert.Equal(t, []string{"reviews", "accounts"}, s.fetches)
	assert.JSONEq(t, `{"_0":[{"__typename":"Customer","id":"c1"},{"__typename":"Customer","id":"c2"}]}`, string(s.requests[1].Variables))
}

func TestCopiesOfAnEntityGrowApart(t *testing.T) {
	s := newShop(t)
	assert.Equal(t,
		`{"data":{"a":{"reviews":[{"editor":{"x":"Ada"}}]},"b":{"reviews":[{"editor":{"x":"A"}}]}}}`,
		s.ask(`{ a: product(id: "p2") { reviews { editor { x: name } } } b: product(id: "p2") { reviews { editor { x: nickname } } } }`))
}

func TestIndependentFetchesOverlap(t *testing.T) {
	s := newShop(t)
	var both sync.WaitGroup
	both.Add(2)
	s.intercept = func(string) ([]byte, error) {
		both.Done()
		both.Wait()
		return nil, nil
	}
	assert.Equal(t, `{"data":{"me":{"id":"c1"},"lowStock":[{"stock":2}]}}`, s.ask(`{ me { id } lowStock { stock } }`))
}

func TestMutationsRunInTurn(t *testing.T) {
	s := newShop(t)
	assert.Equal(t,
		`{"data":{"a":{"product":{"name":"Lamp","rating":4}},"b":{"name":"Light","rating":4},"c":{"product":{"name":"Light","rating":5}}}}`,
		s.ask(`mutation {
			a: praise(id: "p1") { product { name rating } }
			b: rename(id: "p1", name: "Light") { name rating }
			c: praise(id: "p1") { product { name rating } }
		}`))
	assert.Equal(t, []string{"reviews", "catalog", "catalog", "reviews", "reviews", "catalog"}, s.fetches)
}

func TestNoMutationRunsOnceTheResponseIsNull(t *testing.T) {
	s := newShop(t)
	assert.JSONEq(t,
		`{"data":null,"errors":[{"message":"no such product","path":["rename"],"extensions":{"code":"CONFLICT","shelf":7}}]}`,
		s.ask(`mutation { rename(id: "none", name: "x") { id } a: praise(id: "p1") { __typename } b: praise(id: "p1") { __typename } }`))
	assert.Equal(t, []string{"catalog"}, s.fetches)
}
