package gateway_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

const conflict = `"extensions":{"code":"CONFLICT","shelf":7}`

func (s *shop) answerFor(subgraph, body string, err error) {
	s.intercept = func(name string) ([]byte, error) {
		if name != subgraph {
			return nil, nil
		}
		return []byte(body), err
	}
}

func TestAnEntitysErrorIsToldAtEachOfItsPaths(t *testing.T) {
	s := newShop(t)
	s.entities["c1"]["nickname"] = errors.New("taken")
	assert.JSONEq(t, `{
		"data":{"all":[{"by":{"id":null}},{"by":{"id":null}},{"by":{"id":null}}]},
		"errors":[
			{"message":"taken","path":["all",0,"by","id"],`+conflict+`},
			{"message":"taken","path":["all",2,"by","id"],`+conflict+`}]}`,
		s.ask(`{ all: reviews { by: author { id: nickname } } }`))
}

func TestErrorPathsUseTheClientsKeys(t *testing.T) {
	s := newShop(t)
	s.entities["p1"]["rating"] = errors.New("uncounted")
	// The key claims "id" first, so the subgraph is asked for the rating under another name.
	assert.JSONEq(t, `{"data":{"product":null},"errors":[{"message":"uncounted","path":["product","id"],`+conflict+`}]}`,
		s.ask(`{ product(id: "p1") { id: rating } }`))
}

func TestNullsBubbleAcrossSubgraphs(t *testing.T) {
	s := newShop(t)
	s.entities["p2"]["name"] = errors.New("unnamed")
	assert.JSONEq(t, `{
		"data":{"reviews":[{"product":{"name":"Lamp"}},{"product":{"name":"Lamp"}},null]},
		"errors":[{"message":"unnamed","path":["reviews",2,"product","name"],`+conflict+`}]}`,
		s.ask(`{ reviews { product { name } } }`))
	assert.JSONEq(t, `{"data":null,"errors":[{"message":"unnamed","path":["lowStock",0,"name"],`+conflict+`}]}`,
		s.ask(`{ lowStock { name } }`))
}

func TestAFailedRequirementStopsWhatNeedsIt(t *testing.T) {
	s := newShop(t)
	s.entities["p1"]["rating"] = errors.New("uncounted")
	assert.JSONEq(t, `{
		"data":{"products":[{"reorder":null},{"reorder":true}]},
		"errors":[{"message":"uncounted","path":["products",0],`+conflict+`}]}`,
		s.ask(`{ products { reorder } }`))
}

func TestAHiddenEntityLooksAbsent(t *testing.T) {
	s := newShop(t)
	s.entities["c1"]["hiddenIn"] = "accounts"
	const query = `query($id: ID!) { node(id: $id) { id ... on Customer { email } } }`
	assert.Equal(t, `{"data":{"node":null}}`, s.ask(query, `{"id":"none"}`))
	assert.Equal(t, `{"data":{"node":null}}`, s.ask(query, `{"id":"c1"}`))
	assert.Equal(t, `{"data":{"node":{"nickname":null}}}`, s.ask(`{ node(id: "c1") { ... on Customer { nickname } } }`))

	s.entities["p2"]["hiddenIn"] = "catalog"
	assert.Regexp(t, `^{"data":null,"errors":.*"NOT_FOUND"`, s.ask(`{ lowStock { name } }`))
}

func TestAFailingSubgraphGivesPartialData(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		err  error
	}{
		"unreachable":      {err: errors.New("dial tcp 10.0.0.7:80: refused")},
		"not JSON":         {body: "<html>"},
		"not GraphQL":      {body: `{"ok":true}`},
		"too few entities": {body: `{"data":{"_0":[{"stock":2}]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.answerFor("inventory", c.body, c.err)
			assert.JSONEq(t, `{
				"data":{"products":[{"name":"Lamp","stock":null},{"name":"Desk","stock":null}]},
				"errors":[{"message":"The inventory service is unavailable.","extensions":{"code":"UNAVAILABLE"}}]}`,
				s.ask(`{ products { name stock } }`))
		})
	}
}

func TestAPanickingSubgraphIsContained(t *testing.T) {
	s := newShop(t)
	s.intercept = func(name string) ([]byte, error) {
		if name == "accounts" {
			panic("secret")
		}
		return nil, nil
	}
	assert.JSONEq(t, `{
		"data":{"me":null,"lowStock":[{"stock":2}]},
		"errors":[{"message":"Internal error.","path":["me"],"extensions":{"code":"INTERNAL"}}]}`,
		s.ask(`{ me { id } lowStock { stock } }`))
}

func TestValuesOutsideTheSchemaAreWithheld(t *testing.T) {
	for name, c := range map[string]struct{ subgraph, body, query, want string }{
		"an inaccessible enum value": {"catalog", `{"data":{"product":{"status":"RECALLED"}}}`, `{ product(id: 1) { status } }`,
			`{"data":{"product":{"status":null}},"errors":[{"message":"The value does not fit the field's type.","path":["product","status"]`},
		"an unknown type": {"reviews", `{"data":{"node":{"__typename":"Secret","id":"s"}}}`, `{ node(id: 1) { id } }`,
			`{"data":{"node":null},"errors":[{"message":"The value's type is not in the schema.","path":["node"]`},
		"an unexplained null": {"accounts", `{"data":{"me":{"id":null}}}`, `{ me { id } }`,
			`{"data":{"me":null},"errors":[{"message":"A field that cannot be null was null.","path":["me","id"]`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.answerFor(c.subgraph, c.body, nil)
			assert.JSONEq(t, c.want+`,"extensions":{"code":"INTERNAL"}}]}`, s.ask(c.query))
		})
	}
}
