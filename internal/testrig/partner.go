package testrig

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Token gets an access token with the stock OAuth client, at the endpoint that discovery names.
// credentials is what `tidings partner create` prints.
func (e *Endpoint) Token(credentials string, style oauth2.AuthStyle, scopes ...string) (*oauth2.Token, error) {
	e.t.Helper()
	client := clientcredentials.Config{
		ClientID: gjson.Get(credentials, "clientId").Str, ClientSecret: gjson.Get(credentials, "clientSecret").Str, Scopes: scopes, AuthStyle: style,
		TokenURL: e.Anonymous().Fetch(http.MethodGet, "/.well-known/openid-configuration", nil).Get("token_endpoint").Str,
	}
	return client.Token(context.WithValue(e.t.Context(), oauth2.HTTPClient, &http.Client{Transport: &e.transport, Timeout: Patience}))
}

// Partner returns a client with a partner's token.
func (e *Endpoint) Partner(credentials string, scopes ...string) *Client {
	e.t.Helper()
	token, err := e.Token(credentials, oauth2.AuthStyleInHeader, scopes...)
	require.NoError(e.t, err)
	return e.Anonymous().With("Authorization", token.Type()+" "+token.AccessToken)
}

// Request sends any GraphQL request by POST, such as one for a persisted query.
func (c *Client) Request(request Vars) Response {
	c.t.Helper()
	body, err := json.Marshal(request)
	require.NoError(c.t, err)
	return c.With("Content-Type", "application/json").Fetch(http.MethodPost, "/graphql", body)
}

// RequestByGET is Request with the members in the URL.
func (c *Client) RequestByGET(request Vars) Response {
	c.t.Helper()
	query := url.Values{}
	for name, value := range request {
		encoded, err := json.Marshal(value)
		require.NoError(c.t, err)
		query.Set(name, gjson.ParseBytes(encoded).String())
	}
	return c.Fetch(http.MethodGet, "/graphql?"+query.Encode(), nil)
}

// Request starts another operation on the socket, and returns the first message about it.
func (s *Stream) Request(id string, request Vars) gjson.Result {
	s.t.Helper()
	require.NoError(s.t, wsjson.Write(s.t.Context(), s.conn, Vars{"type": "subscribe", "id": id, "payload": request}))
	for {
		if message := s.Message(); message.Get("id").Str == id {
			return message
		}
	}
}
