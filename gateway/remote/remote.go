// Package remote owns the client for a subgraph in another process: HTTP for
// queries and mutations, and graphql-transport-ws for subscriptions.
package remote

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"tidings/gateway/internal/wire"
)

const (
	maxResponseBytes = 64 << 20
	fetchTimeout     = 30 * time.Second // for a context with no deadline
	connectTimeout   = 10 * time.Second
	maxPooledBytes   = 256 << 10
	maxIdle          = 256
	idleTimeout      = time.Minute
)

// Subgraph is a subgraph at a URL.
type Subgraph struct {
	url     string
	forward func(context.Context) http.Header
	client  *http.Client
	direct  *direct // nil if the URL needs the client
}

// New returns a client that sends the headers that forward gives for each caller.
func New(url string, forward func(context.Context) http.Header) *Subgraph {
	return &Subgraph{url: url, forward: forward, direct: newDirect(url), client: &http.Client{
		Transport: &http.Transport{
			// The dialer's TCP keep-alive is what finds a stream whose peer has vanished.
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: maxIdle,
			IdleConnTimeout:     idleTimeout,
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
	header := s.forward(ctx)
	if !sendable(header) {
		return nil, fmt.Errorf("%w: a header has a control character", wire.ErrThisRequest)
	}
	post := s.post
	if s.direct != nil && headerBytes(header)+len(r.Query)+len(r.Variables) <= maxDirectBytes {
		post = s.direct.post
	}
	status, body, err := post(ctx, header, r)
	switch {
	case err != nil:
		return nil, err
	case len(body) > maxResponseBytes:
		return nil, fmt.Errorf("%w: the response is larger than %d MB", wire.ErrThisRequest, maxResponseBytes>>20)
	case status == http.StatusOK || wire.ParseErrors(body) != nil:
		return body, nil
	case status/100 == 4:
		return nil, fmt.Errorf("%w: HTTP status %d", wire.ErrThisRequest, status)
	default:
		return nil, fmt.Errorf("HTTP status %d", status)
	}
}

func headerBytes(header http.Header) (n int) {
	for name, values := range header {
		for _, value := range values {
			n += len(name) + len(value)
		}
	}
	return n
}

// post sends a request by net/http's client, which has TLS and HTTP/2.
func (s *Subgraph) post(ctx context.Context, header http.Header, r wire.Request) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(r.AppendTo(nil)))
	if err != nil {
		return 0, nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = readBody(response)
	return response.StatusCode, body, err
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readBody stops one byte past the limit. Few subgraphs give a length, so it reads into a buffer that has grown already.
func readBody(response *http.Response) ([]byte, error) {
	buffer, _ := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	_, err := buffer.ReadFrom(io.LimitReader(response.Body, maxResponseBytes+1))
	if buffer.Cap() > maxPooledBytes {
		return buffer.Bytes(), err
	}
	defer buffers.Put(buffer)
	return bytes.Clone(buffer.Bytes()), err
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
func (s *Subgraph) CloseIdleConnections() {
	s.client.CloseIdleConnections()
	if s.direct != nil {
		s.direct.closeIdle(0)
	}
}

// header copies, because forward may give every fetch the same map.
func (s *Subgraph) header(ctx context.Context) http.Header {
	if header := s.forward(ctx); header != nil {
		return header.Clone()
	}
	return http.Header{}
}
