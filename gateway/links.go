package gateway

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/remote"
	"tidings/gateway/transport"
)

// Remote returns the Subgraph at a URL, reached by POST and graphql-transport-ws.
// Forward gives its headers, as in Config.
func Remote(url string, forward func(context.Context) http.Header) Subgraph {
	if forward == nil {
		forward = forwardAuthorization
	}
	return remote.New(url, forward)
}

func forwardAuthorization(ctx context.Context) http.Header {
	if values := transport.CallerFrom(ctx).Header.Values("Authorization"); len(values) > 0 {
		return http.Header{"Authorization": values}
	}
	return nil
}

// links outlive a reload, and with them each subgraph's connections, breaker and limiters.
type links struct {
	config Config
	mu     sync.Mutex
	known  map[endpoint]*link
}

// A link counts a subgraph's reads and writes apart, so that slow writes starve no reader. What
// a subscription fetches is not counted: one event may wake any number, and none can be refused.
type link struct {
	*guarded
	reads, writes counted
}

type endpoint struct{ name, url string }

func newLinks(config Config) *links { return &links{config: config, known: map[endpoint]*link{}} }

// connect returns the subgraphs of a supergraph for each kind of operation, given its URL for each.
func (l *links) connect(urls map[string]string) (map[ast.Operation]map[string]Subgraph, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	subgraphs := map[ast.Operation]map[string]Subgraph{ast.Query: {}, ast.Mutation: {}, ast.Subscription: {}}
	for name, address := range urls {
		at := endpoint{name, address}
		if l.known[at] == nil {
			subgraph, err := l.reach(at)
			if err != nil {
				return nil, err
			}
			g := guard(name, subgraph, l.config)
			l.known[at] = &link{g, counted{g, l.config.limiter(leastInHand)}, counted{g, l.config.limiter(leastInHand)}}
		}
		known := l.known[at]
		subgraphs[ast.Query][name], subgraphs[ast.Mutation][name], subgraphs[ast.Subscription][name] = known.reads, known.writes, known.guarded
	}
	return subgraphs, nil
}

func (l *links) reach(at endpoint) (Subgraph, error) {
	if listed := l.config.Subgraphs[at.name]; listed != nil {
		return listed, nil
	}
	if u, err := url.Parse(at.url); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("subgraph %q needs an http or https URL, and the supergraph gives %q", at.name, at.url)
	}
	return Remote(at.url, l.config.Forward), nil
}

func (l *links) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, link := range l.known {
		if client, ok := link.Subgraph.(*remote.Subgraph); ok {
			client.CloseIdleConnections()
		}
	}
}
