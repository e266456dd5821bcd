package gateway_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"tidings/gateway"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type object = map[string]any

// A shop is the data behind the subgraphs of testdata/shop, and a gateway over them.
type shop struct {
	t        *testing.T
	gateway  *gateway.Gateway
	server   *httptest.Server
	root     object
	entities map[string]object

	// intercept answers in a subgraph's place when it returns anything.
	intercept func(subgraph string) ([]byte, error)
	// streams gets the context of each subscription. It then takes events: a
	// review, a last raw response, an error, or nil to complete.
	streams chan context.Context
	events  chan any

	mu       sync.Mutex
	fetches  []string
	requests []gateway.Request
}

func supergraphSDL(t *testing.T) string {
	sdl, err := os.ReadFile("testdata/supergraph.graphqls")
	require.NoError(t, err)
	return string(sdl)
}

func newShop(t *testing.T, options ...func(*gateway.Config)) *shop {
	s := &shop{t: t, entities: map[string]object{}, streams: make(chan context.Context, 200), events: make(chan any)}
	s.stock()
	config := gateway.Config{Supergraph: supergraphSDL(t), Subgraphs: map[string]gateway.Subgraph{}, Logger: slog.New(slog.DiscardHandler)}
	for _, name := range []string{"accounts", "catalog", "inventory", "reviews"} {
		config.Subgraphs[name] = newSubgraph(t, name, s)
	}
	for _, option := range options {
		option(&config)
	}
	var err error
	s.gateway, err = gateway.New(config)
	require.NoError(t, err)
	s.server = httptest.NewServer(s.gateway)
	t.Cleanup(s.server.Close)
	t.Cleanup(s.gateway.Close)
	return s
}

func (s *shop) add(typeName, id string, o object) object {
	o["__typename"], o["id"], s.entities[id] = typeName, id, o
	return o
}

func (s *shop) addProduct(n int, name string, maker object) object {
	weight, rating, euros := 10*n, n+2, 90*n
	return s.add("Product", fmt.Sprint("p", n), object{
		"name": name, "sku": fmt.Sprint("sku", n), "maker": maker, "weight": weight, "stock": n, "rating": rating,
		"status": "LISTED", "reviews": []any{}, "shipping": weight + euros, "reorder": rating > 3,
		"packaging": []object{{"__typename": "Sack", "folds": n}, {"__typename": "Crate", "litres": n}}[n%2], "shelfSpace": n,
		"price": func(args object) any { return map[any]int{"USD": 100 * n, "EUR": euros}[args["currency"]] },
	})
}

// required works out a @requires field from what the gateway sent.
func (s *shop) required(field string, representation object) any {
	number := func(name string) int {
		n, err := strconv.Atoi(fmt.Sprint(representation[name]))
		if err != nil {
			s.t.Errorf("%s was asked for without %s", field, name)
		}
		return n
	}
	switch field {
	case "reorder":
		return number("rating") > 3
	case "shelfSpace":
		representation, _ = representation["packaging"].(object)
		return number(map[any]string{"Crate": "litres", "Sack": "folds"}[representation["__typename"]])
	}
	return number("weight") + number("price")
}

func (s *shop) stock() {
	acme := s.add("Maker", "m1", object{"name": "Acme"})
	lamp, desk := s.addProduct(1, "Lamp", acme), s.addProduct(2, "Desk", acme)
	ada := s.add("Customer", "c1", object{"name": "Ada", "email": "ada@example.org", "points": 5, "nickname": "A"})
	bo := s.add("Customer", "c2", object{"name": "Bo", "email": "bo@example.org", "points": 8})
	bright := s.add("Review", "r1", object{"body": "Bright", "product": lamp, "author": ada, "editor": bo})
	dim := s.add("Review", "r2", object{"body": "Dim", "product": lamp, "author": bo})
	solid := s.add("Review", "r3", object{"body": "Solid", "product": desk, "author": ada, "editor": ada})
	lamp["reviews"], desk["reviews"] = []any{bright, dim}, []any{solid}
	film := s.add("Film", "f1", object{"title": "Tides", "minutes": 90, "stars": 4, "copies": 7})
	book := s.add("Book", "b1", object{"title": "Moons", "pages": 200, "stars": 5, "copies": 2, "sequel": film})
	s.add("Refund", "t1", object{"amount": 30, "restocked": true})
	s.add("Repair", "t2", object{"part": "Hinge", "covered": false})

	byID := func(args object) any {
		if o := s.entities[args["id"].(string)]; o != nil {
			return o
		}
		return nil
	}
	s.root = object{
		"products": []any{lamp, desk}, "lowStock": []any{desk}, "reviews": []any{bright, dim, solid}, "me": ada, "regular": bo,
		"media": []any{book, film}, "featured": []any{film, book}, "mentions": []any{lamp, bo, solid},
		"shop":    object{"address": object{"city": "Oslo", "dock": 4}, "sign": object{"notice": object{"__typename": "Sale", "percent": 20}}},
		"window":  object{"notice": object{"__typename": "Launch", "headline": "Stools"}},
		"product": byID, "node": byID, "ticket": byID,
		"rename": func(args object) any {
			product, ok := byID(args).(object)
			if !ok {
				return errors.New("no such product")
			}
			product["name"] = args["name"]
			return product
		},
		"praise": func(args object) any {
			product := byID(args).(object)
			product["rating"] = product["rating"].(int) + 1
			return object{"product": product}
		},
	}
}

func (s *shop) record(subgraph string, r gateway.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetches, s.requests = append(s.fetches, subgraph), append(s.requests, r)
}

func requestBody(query, variables string) string {
	body, _ := json.Marshal(gateway.Request{Query: query, Variables: []byte(variables)})
	return string(body)
}

// send makes a request with headers given as name, value, name, value.
func (s *shop) send(method, target, body string, headers ...string) *http.Response {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.server.URL+target, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.server.Client().Do(request)
	require.NoError(s.t, err)
	return response
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (s *shop) call(method, target, body string, headers ...string) reply {
	response := s.send(method, target, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (s *shop) ask(query string, variables ...string) string {
	return s.call(http.MethodPost, "/", requestBody(query, strings.Join(variables, ""))).body
}
