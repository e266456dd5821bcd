package e2e

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

const stormQuery = `subscription($after: String) { homeFeedEvents(after: $after) { cursor kind itemId item { ` + testrig.ScreenItem + ` } } }`

// stormClient keeps its home feed on a screen over a link that keeps breaking.
type stormClient struct {
	*testrig.Client
	name, start string

	mu                 sync.Mutex
	screen             testrig.Screen
	cursor             string
	events, gaps, cuts int
}

// A stormLink gives each response to take, until that returns false or the link fails.
type stormLink func(ctx context.Context, c *stormClient, at *testrig.Endpoint, take func(gjson.Result) bool) error

// run connects again and again until ctx ends. While the weather is rough, each link is cut at a
// random time, or after a random number of events.
func (c *stormClient) run(ctx context.Context, link stormLink, random *rand.Rand, gateway func(*rand.Rand) *testrig.Endpoint, rough func() bool) {
	for ctx.Err() == nil {
		lifetime, left := time.Hour, -1
		if rough() {
			lifetime, left = time.Duration(random.Int64N(int64(30*time.Second))), 1+random.IntN(30)
		}
		attempt, cut := context.WithTimeout(ctx, lifetime)
		err := link(attempt, c, gateway(random), func(response gjson.Result) bool {
			event := response.Get("data.homeFeedEvents")
			if response.Get("errors").Exists() || !event.IsObject() {
				return false // It is asked for again.
			}
			c.apply(event)
			left--
			return left != 0
		})
		if err != nil && attempt.Err() == nil {
			time.Sleep(time.Duration(random.Int64N(int64(time.Second)))) // A client's back-off.
		}
		cut()
		c.mu.Lock()
		c.cuts++
		c.mu.Unlock()
	}
}

func (c *stormClient) apply(event gjson.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.events++; event.Get("kind").Str == "GAP" {
		c.gaps++
	}
	c.screen.Apply(event)
	c.cursor = event.Get("cursor").Str
}

func (c *stormClient) lines() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.screen.Lines()
}

func overWebSocket(ctx context.Context, c *stormClient, at *testrig.Endpoint, take func(gjson.Result) bool) error {
	//nolint:bodyclose // The library owns the body.
	conn, _, err := websocket.Dial(ctx, at.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	for err = wsjson.Write(ctx, conn, vars{"type": "connection_init", "payload": vars{"Authorization": c.Header.Get("Authorization")}}); err == nil; {
		var raw []byte
		_, raw, err = conn.Read(ctx)
		switch message := gjson.ParseBytes(raw); message.Get("type").Str {
		case "connection_ack":
			err = wsjson.Write(ctx, conn, vars{"type": "subscribe", "id": "1", "payload": vars{"query": stormQuery, "variables": vars{"after": c.cursor}}})
		case "ping":
			err = wsjson.Write(ctx, conn, vars{"type": "pong"})
		case "next":
			if !take(message.Get("payload")) {
				return nil
			}
		case "error", "complete":
			err = fmt.Errorf("the subscription ended: %s", raw)
		}
	}
	return err
}

// overSSE does as a browser does: the URL never changes, and Last-Event-ID says where to resume.
func overSSE(ctx context.Context, c *stormClient, at *testrig.Endpoint, take func(gjson.Result) bool) error {
	query := url.Values{"query": {stormQuery}, "variables": {fmt.Sprintf(`{"after": %q}`, c.start)}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.URL+"/graphql?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	request.Header, request.Close = c.With("Accept", "text/event-stream", "Last-Event-ID", c.cursor).Header, true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if data, found := strings.CutPrefix(lines.Text(), "data:"); found && (!gjson.Valid(data) || !take(gjson.Parse(data))) {
			return nil
		}
	}
	return fmt.Errorf("the stream ended with status %d", response.StatusCode)
}

// overMQTT keeps no cursor of its own: the site resumes from what it has acknowledged.
func overMQTT(ctx context.Context, c *stormClient, at *testrig.Endpoint, take func(gjson.Result) bool) error {
	conn, err := at.DialMQTT(ctx, c.Token(), c.name)
	if err != nil {
		return err
	}
	defer conn.Drop()
	for err = conn.Subscribe(ctx, "storm", c.start); err == nil; {
		var response gjson.Result
		if response, err = conn.Next(ctx); err == nil && !take(response) {
			return nil
		}
	}
	return err
}
