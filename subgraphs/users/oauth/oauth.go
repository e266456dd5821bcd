// Package oauth owns the site's OAuth authorization server: discovery, keys and the token endpoint.
// The library routes and parses requests. Each grant or endpoint is a method of server, and one that
// it lacks is refused.
package oauth

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/auth"
	"tidings/subgraphs/users/partners"
)

const (
	tokenPath = "/oauth/token" //nolint:gosec // A path, not a credential.
	keysPath  = "/oauth/keys"
)

// Deps is what the server needs.
type Deps struct {
	Issuer   string // The site's public URL, with no slash at its end.
	Partners *partners.Service
	Tokens   *auth.Tokens
	// Wait counts a request for a token and returns 0, or returns how long its sender must wait.
	Wait func(*http.Request) time.Duration
	Now  func() time.Time
	Log  *slog.Logger
}

type server struct {
	op.UnimplementedServer
	op.UnimplementedMetadataServer
	deps Deps
}

// Mount adds the server's routes.
func Mount(mux *http.ServeMux, deps Deps) {
	s := &server{deps: deps}
	metadata := op.RegisterMetadataServer(s)
	mux.Handle("GET "+oidc.DiscoveryEndpoint, metadata)
	mux.Handle("GET "+oidc.AuthorizationServerMetadataEndpoint, metadata)
	endpoints := op.RegisterServer(s, op.Endpoints{Token: op.NewEndpoint(tokenPath), JwksURI: op.NewEndpoint(keysPath)})
	mux.Handle("GET "+keysPath, endpoints)
	mux.Handle("POST "+tokenPath, s.guard(endpoints))
}

// discovery has the list of response types even when that is empty, as RFC 8414 requires.
type discovery struct {
	oidc.DiscoveryConfiguration
	ResponseTypes []oidc.ResponseType `json:"response_types_supported"`
}

func (s *server) AuthorizationServerMetadata(context.Context, *op.Request[op.MetadataRequest]) (*op.Response, error) {
	return op.NewResponse(discovery{ResponseTypes: []oidc.ResponseType{}, DiscoveryConfiguration: oidc.DiscoveryConfiguration{
		Issuer: s.deps.Issuer, TokenEndpoint: s.deps.Issuer + tokenPath, JwksURI: s.deps.Issuer + keysPath,
		ScopesSupported:                   partners.Scopes(),
		GrantTypesSupported:               grantTypes(),
		TokenEndpointAuthMethodsSupported: []oidc.AuthMethod{oidc.AuthMethodBasic, oidc.AuthMethodPost},
	}}), nil
}

func (s *server) OpenIDConfiguration(ctx context.Context, r *op.Request[op.MetadataRequest]) (*op.Response, error) {
	return s.AuthorizationServerMetadata(ctx, r)
}

func (s *server) Keys(context.Context, *op.Request[struct{}]) (*op.Response, error) {
	key, keyID := s.deps.Tokens.PublicKey()
	return op.NewResponse(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: key, KeyID: keyID, Algorithm: string(jose.EdDSA), Use: oidc.KeyUseSignature}}}), nil
}
