package workload

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

const (
	patience        = 30 * time.Second
	idleConnections = 4096
)

// Refusal is an answer of status 429 or 503 that has Retry-After. One without it is a failure.
type Refusal struct {
	Status     int
	RetryAfter time.Duration
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("refused with status %d, for %v", r.Status, r.RetryAfter)
}

// GraphQLError is the first error of a response.
type GraphQLError struct{ Code, Message string }

func (e *GraphQLError) Error() string { return e.Code + ": " + e.Message }

// Client calls one server. Any goroutine may use it.
type Client struct {
	// URL is the server's, without a path.
	URL  string
	HTTP *http.Client
}

// NewClient returns a Client that keeps its connections, asks for no compression and waits 30 seconds at most.
func NewClient(url string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: idleConnections, DisableCompression: true}
	return &Client{URL: url, HTTP: &http.Client{Transport: transport, Timeout: patience}}
}

// Close ends the idle connections.
func (c *Client) Close() { c.HTTP.CloseIdleConnections() }

// Query runs an operation by POST, with a token or with "", and returns its data. Any GraphQL error fails it.
func (c *Client) Query(ctx context.Context, token, query string, variables map[string]string) (gjson.Result, error) {
	body, err := json.Marshal(struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables,omitempty"`
	}{query, variables})
	if err != nil {
		return gjson.Result{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/graphql", bytes.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	answer, err := c.send(request)
	if err != nil {
		return gjson.Result{}, err
	}
	if !gjson.ValidBytes(answer) {
		return gjson.Result{}, fmt.Errorf("the answer is not JSON: %.200s", answer)
	}
	response := gjson.ParseBytes(answer)
	if problem := response.Get("errors.0"); problem.Exists() {
		return response.Get("data"), &GraphQLError{problem.Get("extensions.code").Str, problem.Get("message").Str}
	}
	return response.Get("data"), nil
}

func (c *Client) send(request *http.Request) ([]byte, error) {
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	status := response.StatusCode
	if err != nil || status == http.StatusOK {
		return body, err
	}
	seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
	if err == nil && (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable) {
		return nil, &Refusal{status, time.Duration(seconds) * time.Second}
	}
	return nil, fmt.Errorf("status %d: %.200s", status, body)
}
