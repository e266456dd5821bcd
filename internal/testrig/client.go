package testrig

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Password is that of every account that a test signs up.
const Password = "a test password"

// Vars are the variables of an operation.
type Vars map[string]any

// Endpoint is where a site is served.
type Endpoint struct {
	URL       string
	t         testing.TB
	transport http.Transport
}

func newEndpoint(t testing.TB) *Endpoint {
	return &Endpoint{t: t, transport: http.Transport{MaxIdleConnsPerHost: 64}}
}

// HangUp closes the connections that clients have left idle.
func (e *Endpoint) HangUp() { e.transport.CloseIdleConnections() }

// Client calls a site, as one account or as nobody.
type Client struct {
	ID, Handle   string
	RefreshToken string
	Header       http.Header
	endpoint     *Endpoint
	t            testing.TB
}

// Anonymous returns a client that has not signed in.
func (e *Endpoint) Anonymous() *Client { return &Client{Header: http.Header{}, endpoint: e, t: e.t} }

const grant = `{ accessToken refreshToken user { id handle } }`

// SignUp makes an account, and returns a client that is signed in to it.
func (e *Endpoint) SignUp(handle string) *Client {
	e.t.Helper()
	return e.granted(`mutation($input: SignUpInput!) { grant: signUp(input: $input) `+grant+`}`, Vars{"handle": handle, "password": Password})
}

// SignIn returns a client with a new login session.
func (e *Endpoint) SignIn(login, password string) *Client {
	e.t.Helper()
	return e.granted(`mutation($input: SignInInput!) { grant: signIn(input: $input) `+grant+`}`, Vars{"login": login, "password": password})
}

func (e *Endpoint) granted(mutation string, input Vars) *Client {
	e.t.Helper()
	c := e.Anonymous()
	answer := c.Do(mutation, Vars{"input": input}).Get("grant")
	c.ID, c.Handle, c.RefreshToken = answer.Get("user.id").Str, answer.Get("user.handle").Str, answer.Get("refreshToken").Str
	c.Header.Set("Authorization", "Bearer "+answer.Get("accessToken").Str)
	return c
}

// With returns a copy of the client that also sends the headers, given as names and values.
func (c Client) With(headers ...string) *Client {
	c.Header = c.Header.Clone()
	for i := 0; i+1 < len(headers); i += 2 {
		c.Header.Set(headers[i], headers[i+1])
	}
	return &c
}

// At returns a copy of the client that calls another endpoint of the same site.
func (c Client) At(e *Endpoint) *Client {
	c.endpoint = e
	return &c
}

// Response is an HTTP answer that has been read whole.
type Response struct {
	Status int
	Proto  string
	Header http.Header
	Body   []byte
}

// Get returns the part of a JSON body at a gjson path.
func (r Response) Get(path string) gjson.Result { return gjson.GetBytes(r.Body, path) }

// Send makes a request to a path of the site, or to an absolute URL.
func (c *Client) Send(method, url string, body []byte) (Response, error) {
	if strings.HasPrefix(url, "/") {
		url = c.endpoint.URL + url
	}
	request, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	request.Header = c.Header.Clone()
	response, err := (&http.Client{Transport: &c.endpoint.transport, Timeout: Patience}).Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Response{Status: response.StatusCode, Proto: response.Proto, Header: response.Header, Body: content}, err
}

// Fetch is Send for a request that must get an answer.
func (c *Client) Fetch(method, url string, body []byte) Response {
	c.t.Helper()
	response, err := c.Send(method, url, body)
	require.NoError(c.t, err)
	return response
}

// Call runs an operation, with at most one Vars. Unlike the methods below, it is safe in any goroutine.
func (c *Client) Call(query string, vars ...Vars) (Response, error) {
	body, err := json.Marshal(operation(query, vars))
	if err != nil {
		return Response{}, err
	}
	return c.With("Content-Type", "application/json").Send(http.MethodPost, "/graphql", body)
}

func operation(query string, vars []Vars) Vars {
	if len(vars) == 0 {
		return Vars{"query": query}
	}
	return Vars{"query": query, "variables": vars[0]}
}

// Try runs an operation that may give errors.
func (c *Client) Try(query string, vars ...Vars) Response {
	c.t.Helper()
	response, err := c.Call(query, vars...)
	require.NoError(c.t, err)
	return response
}

// Do runs an operation that must give no error, and returns its data.
func (c *Client) Do(query string, vars ...Vars) gjson.Result {
	c.t.Helper()
	response := c.Try(query, vars...)
	require.Empty(c.t, response.Get("errors").Raw, query)
	require.Equal(c.t, http.StatusOK, response.Status, "%s", response.Body)
	return response.Get("data")
}

// Refused runs an operation that must give an error, and returns its code and any field, such as
// "NOT_FOUND postId".
func (c *Client) Refused(query string, vars ...Vars) string {
	c.t.Helper()
	response := c.Try(query, vars...)
	failure := response.Get("errors.0.extensions")
	require.True(c.t, failure.Exists(), "%s was not refused: %s", query, response.Body)
	return strings.TrimSpace(failure.Get("code").Str + " " + failure.Get("field").Str)
}

// Strings returns the members of a JSON array. It is never nil.
func Strings(array gjson.Result) []string {
	values := []string{}
	for _, value := range array.Array() {
		values = append(values, value.String())
	}
	return values
}
