// Package remote owns the client for a subgraph in another process: HTTP for
// queries and mutations, and graphql-transport-ws for subscriptions.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"tidings/gateway/internal/wire"
)

const (
	maxResponseBytes = 64 << 20
	fetchTimeout     = 30 * time.Second // for a context with no deadline
	connectTimeout   = 10 * time.Second
)

// Subgraph is a subgraph at a URL.
type Subgraph struct {
	url     string
	forward func(context.Context) http.Header
	client  *http.Client
}

// New returns a client that sends the headers that forward gives for each caller.
func New(url string, forward func(context.Context) http.Header) *Subgraph {
	return &Subgraph{url: url, forward: forward, client: &http.Client{
		Transport: &http.Transport{
			// The dialer's TCP keep-alive is what finds a stream whose peer has vanished.
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 256,
			IdleConnTimeout:     time.Minute,
		},
		// A redirect would carry the caller's credentials somewhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Execute posts a request. An answer other than 200 counts as a response if it
// has GraphQL errors.
func (s *Subgraph) Execute(ctx context.Context, r wire.Request) ([]byte, error) {
	if _, set := ctx.Deadline(); !set {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, fetchTimeout)
		defer cancel()
	}
	payload, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	if request.Header = s.header(ctx); !sendable(request.Header) {
		return nil, fmt.Errorf("%w: a header has a control character", wire.ErrThisRequest)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()

	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(body) > maxResponseBytes:
		return nil, fmt.Errorf("%w: the response is larger than %d MB", wire.ErrThisRequest, maxResponseBytes>>20)
	case response.StatusCode == http.StatusOK || wire.ParseErrors(body) != nil:
		return body, nil
	case response.StatusCode/100 == 4:
		return nil, fmt.Errorf("%w: HTTP status %s", wire.ErrThisRequest, response.Status)
	default:
		return nil, fmt.Errorf("HTTP status %s", response.Status)
	}
}

// sendable reports whether HTTP can carry the values, which may come from a socket's JSON.
func sendable(header http.Header) bool {
	for _, values := range header {
		if strings.ContainsFunc(strings.Join(values, ""), func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }) {
			return false
		}
	}
	return true
}

// CloseIdleConnections frees the connections that are kept for reuse.
func (s *Subgraph) CloseIdleConnections() { s.client.CloseIdleConnections() }

// header copies, because forward may give every fetch the same map.
func (s *Subgraph) header(ctx context.Context) http.Header {
	if header := s.forward(ctx); header != nil {
		return header.Clone()
	}
	return http.Header{}
}
