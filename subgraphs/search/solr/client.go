package solr

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"sync/atomic"
	"time"

	"tidings/internal/backend"
	"tidings/internal/config"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// How long each node is given.
const (
	dialTimeout  = 2 * time.Second
	readTimeout  = 5 * time.Second
	writeTimeout = 10 * time.Second
	adminTimeout = 90 * time.Second
)

// errRejected is for a request that is at fault, so that no other node would take it.
var errRejected = errors.New("the request was rejected")

// client sends requests to whichever node answers. Each can be repeated safely.
type client struct {
	http     *http.Client
	nodes    []*url.URL
	first    atomic.Int64 // The index of the node to try first.
	login    config.Login
	observer backend.Observer
}

type request struct {
	path        string
	params      url.Values
	contentType string
	body        []byte
	timeout     time.Duration
}

// form returns a request with its parameters in the body, where their length is no concern.
func form(path string, params url.Values, timeout time.Duration) request {
	return request{path: path, contentType: "application/x-www-form-urlencoded", body: []byte(params.Encode()), timeout: timeout}
}

// answer is what this package reads of Solr's responses.
type answer struct {
	Header struct {
		PartialResults bool
	} `json:"responseHeader"`
	Response    struct{ Docs []hit }
	Facets      struct{ Subjects struct{ Buckets []bucket } }
	Collections []string
	Error       struct{ Msg string }
}

type hit struct {
	ID     id.ID
	Handle string
}

func newClient(settings config.Solr, observer backend.Observer) (*client, error) {
	if len(settings.URLs) == 0 {
		return nil, errors.New("--solr-urls needs at least one URL")
	}
	secure, err := settings.TLS.Load()
	if err != nil {
		return nil, err
	}
	c := &client{login: settings.Login, observer: observer, http: &http.Client{Transport: &http.Transport{
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSClientConfig:     secure,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute, // Solr closes them after two.
	}}}
	for _, raw := range settings.URLs {
		node, err := url.Parse(raw)
		if err != nil || node.Host == "" || node.Scheme != "http" && node.Scheme != "https" {
			return nil, errors.New("each of --solr-urls must look like http://HOST:PORT/solr")
		}
		if secure != nil && node.Scheme != "https" {
			return nil, fmt.Errorf("TLS is set for Solr, so %s must start with https", node.Redacted())
		}
		c.nodes = append(c.nodes, node)
	}
	return c, nil
}

func (c *client) call(ctx context.Context, r request) (_ answer, err error) {
	ended := c.observer.Start(ctx, path.Base(r.path), r.path)
	defer func() { ended(err) }()
	var failures []error
	first := int(c.first.Load())
	for i := first; i < first+len(c.nodes) && ctx.Err() == nil; i++ {
		node := c.nodes[i%len(c.nodes)]
		a, err := c.ask(ctx, node, r)
		if err == nil || errors.Is(err, errRejected) {
			return a, err
		}
		failures = append(failures, fmt.Errorf("%s: %w", node.Host, err))
		if !errors.Is(err, context.Canceled) {
			c.first.Store(int64((i + 1) % len(c.nodes)))
		}
	}
	return answer{}, down(errors.Join(append(failures, ctx.Err())...))
}

func (c *client) ask(ctx context.Context, node *url.URL, r request) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	target := node.JoinPath(r.path)
	target.RawQuery = r.params.Encode()
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(r.body))
	if err != nil {
		return answer{}, err
	}
	post.Header.Set("Content-Type", r.contentType)
	post.Header["Idempotency-Key"] = nil // Has net/http try again if a kept connection has died.
	if c.login.Username != "" {
		post.SetBasicAuth(c.login.Username, c.login.Password)
	}
	response, err := c.http.Do(post)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{}, err
	}
	var a answer
	err = json.Unmarshal(body, &a)
	switch {
	case response.StatusCode == http.StatusBadRequest:
		return a, fmt.Errorf("%s: %w: %s", r.path, errRejected, a.Error.Msg)
	case response.StatusCode != http.StatusOK:
		return a, fmt.Errorf("%s: %s", response.Status, cmp.Or(a.Error.Msg, r.path))
	case a.Header.PartialResults:
		return a, errors.New("a shard did not answer")
	}
	return a, err
}

func down(err error) error {
	if fault.Is(err, fault.Unavailable) {
		return err
	}
	return backend.Down("search", err)
}
