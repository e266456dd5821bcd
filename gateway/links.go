package gateway

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"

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

// links outlive a reload, and with them each subgraph's connections and breaker.
type links struct {
	config Config
	mu     sync.Mutex
	known  map[endpoint]*guarded
}

type endpoint struct{ name, url string }

func newLinks(config Config) *links { return &links{config: config, known: map[endpoint]*guarded{}} }

// connect returns the subgraphs of a supergraph, given its URL for each.
func (l *links) connect(urls map[string]string) (map[string]Subgraph, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	subgraphs := map[string]Subgraph{}
	for name, address := range urls {
		at := endpoint{name, address}
		if l.known[at] == nil {
			subgraph, err := l.reach(at)
			if err != nil {
				return nil, err
			}
			l.known[at] = guard(name, subgraph, l.config)
		}
		subgraphs[name] = l.known[at]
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
