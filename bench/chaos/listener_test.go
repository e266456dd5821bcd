package chaos

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"tidings/bench/chaos/history"
	"tidings/internal/testrig"
)

const feedEvents = `subscription($after: String) { homeFeedEvents(after: $after) { cursor kind itemId item { id post { id text } } } }`

// listener keeps an account's home feed on a screen, as docs/live.md says to. Only a GAP makes it fetch the feed.
type listener struct {
	round  *round
	viewer int
	cursor string

	mu     sync.Mutex
	screen testrig.Screen
}

// run resumes the stream until ctx ends. Half of the accounts use WebSocket, and half SSE.
func (l *listener) run(ctx context.Context) {
	link := []func(context.Context, func(gjson.Result) error) error{l.overWebSocket, l.overSSE}[l.viewer%2]
	for ctx.Err() == nil {
		opened := l.round.now()
		_ = link(ctx, func(response gjson.Result) error {
			event := response.Get("data.homeFeedEvents")
			read := l.round.newRead(history.Event, l.viewer, 0)
			read.Start, read.End = opened, read.Start
			if l.round.notePost(&read, event.Get("item.post")); len(read.Posts) > 0 {
				l.round.record(func(h *history.History) { h.Reads = append(h.Reads, read) })
			}
			if response.Get("errors").Exists() || !event.IsObject() {
				return fmt.Errorf("the event is asked for again: %s", response.Raw)
			}
			return l.apply(ctx, event)
		})
		if ctx.Err() == nil {
			l.round.resumed.Add(1)
		}
		sleep(ctx, 2*firstBackOff)
	}
}

func (l *listener) apply(ctx context.Context, event gjson.Result) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if event.Get("kind").Str == "GAP" {
		pages, err := l.round.pages(ctx, history.Home, l.viewer)
		if err != nil {
			return err
		}
		var items []gjson.Result
		for _, data := range pages {
			items = append(items, data.Get("it.edges.#.node").Array()...)
		}
		l.screen = testrig.NewScreen(items)
		if l.round.gaps.Add(1); l.viewer == steady {
			l.round.needlessGaps.Add(1)
		}
	} else {
		l.screen.Apply(event)
	}
	l.cursor = event.Get("cursor").Str
	return nil
}

func (l *listener) read() history.Read {
	l.mu.Lock()
	defer l.mu.Unlock()
	read := l.round.newRead(history.Screen, l.viewer, 0)
	for _, item := range l.screen {
		l.round.notePost(&read, item.Get("post.{id,text}")) // A feed sends no changed counts.
	}
	read.End = l.round.now()
	return read
}

func (l *listener) authorization() string { return "Bearer " + l.round.viewers[l.viewer].Token }

func (l *listener) overWebSocket(ctx context.Context, take func(gjson.Result) error) error {
	//nolint:bodyclose // The library owns the body.
	conn, _, err := websocket.Dial(ctx, l.round.site.client.URL+"/graphql", &websocket.DialOptions{
		Subprotocols: []string{"graphql-transport-ws"}, HTTPClient: l.round.site.streams,
	})
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	type object = testrig.Vars
	for err = wsjson.Write(ctx, conn, object{"type": "connection_init", "payload": object{"Authorization": l.authorization()}}); err == nil; {
		var raw []byte
		_, raw, err = conn.Read(ctx)
		switch message := gjson.ParseBytes(raw); message.Get("type").Str {
		case "connection_ack":
			err = wsjson.Write(ctx, conn, object{"type": "subscribe", "id": "1", "payload": object{"query": feedEvents, "variables": object{"after": l.cursor}}})
		case "ping":
			err = wsjson.Write(ctx, conn, object{"type": "pong"})
		case "next":
			err = take(message.Get("payload"))
		case "error", "complete":
			err = fmt.Errorf("the subscription has ended: %s", raw)
		}
	}
	return err
}

func (l *listener) overSSE(ctx context.Context, take func(gjson.Result) error) error {
	query := url.Values{"query": {feedEvents}, "variables": {fmt.Sprintf(`{"after": %q}`, l.cursor)}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, l.round.site.client.URL+"/graphql?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	request.Header = http.Header{"Accept": {"text/event-stream"}, "Authorization": {l.authorization()}}
	response, err := l.round.site.streams.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for lines := bufio.NewReader(response.Body); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		if data, found := strings.CutPrefix(line, "data:"); found && err == nil {
			err = take(gjson.Parse(data))
		}
	}
	return err
}
