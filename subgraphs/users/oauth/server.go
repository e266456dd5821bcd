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
)

const (
	// AuthorizePath is where an app sends its user. The pages serve it.
	AuthorizePath = "/oauth/authorize"

	tokenPath    = "/oauth/token" //nolint:gosec // A path, not a credential.
	revokePath   = "/oauth/revoke"
	userInfoPath = "/oauth/userinfo"
	keysPath     = "/oauth/keys"
)

// Transport is what the endpoints need of the process that serves them.
type Transport struct {
	// Admit returns the viewer of an access token that still works.
	Admit func(ctx context.Context, token string) (auth.Viewer, error)
	// Wait counts a request and returns 0, or returns how long its sender must wait. An app's
	// server makes those that are for a user on behalf of many.
	Wait func(r *http.Request, forUser bool) time.Duration
	Log  *slog.Logger
}

// server is the Service as the library sees it, which routes and parses requests. Each grant or endpoint
// is a method, and one that it lacks is refused.
type server struct {
	op.UnimplementedServer
	op.UnimplementedMetadataServer
	*Service
	Transport
}

// Mount adds the routes that programs call.
func (s *Service) Mount(mux *http.ServeMux, transport Transport) {
	served := &server{Service: s, Transport: transport}
	metadata := op.RegisterMetadataServer(served)
	mux.Handle("GET "+oidc.DiscoveryEndpoint, metadata)
	mux.Handle("GET "+oidc.AuthorizationServerMetadataEndpoint, metadata)
	endpoints := op.RegisterServer(served, op.Endpoints{
		Token: op.NewEndpoint(tokenPath), Revocation: op.NewEndpoint(revokePath), Userinfo: op.NewEndpoint(userInfoPath), JwksURI: op.NewEndpoint(keysPath),
	})
	mux.Handle("GET "+keysPath, endpoints)
	mux.Handle("POST "+tokenPath, served.guard(basic, served.withForm("grant_type", endpoints)))
	mux.Handle("POST "+revokePath, served.guard(basic, served.withForm("token", endpoints)))
	mux.Handle("GET "+userInfoPath, served.guard(bearer, endpoints))
	mux.Handle("POST "+userInfoPath, served.guard(bearer, endpoints))
}

type discovery struct {
	oidc.DiscoveryConfiguration
	NamesIssuer bool `json:"authorization_response_iss_parameter_supported"`
}

func (s *server) AuthorizationServerMetadata(context.Context, *op.Request[op.MetadataRequest]) (*op.Response, error) {
	issuer, methods := s.deps.Issuer, []oidc.AuthMethod{oidc.AuthMethodBasic, oidc.AuthMethodPost, oidc.AuthMethodNone}
	return op.NewResponse(discovery{NamesIssuer: true, DiscoveryConfiguration: oidc.DiscoveryConfiguration{
		Issuer: issuer, AuthorizationEndpoint: issuer + AuthorizePath, TokenEndpoint: issuer + tokenPath,
		RevocationEndpoint: issuer + revokePath, UserinfoEndpoint: issuer + userInfoPath, JwksURI: issuer + keysPath,
		ScopesSupported:                        auth.AllScopes.List(),
		GrantTypesSupported:                    grantTypes(),
		ResponseTypesSupported:                 []string{string(oidc.ResponseTypeCode)},
		ResponseModesSupported:                 []string{string(oidc.ResponseModeQuery)},
		CodeChallengeMethodsSupported:          []oidc.CodeChallengeMethod{oidc.CodeChallengeMethodS256},
		SubjectTypesSupported:                  []string{"public"},
		IDTokenSigningAlgValuesSupported:       []string{string(jose.RS256)},
		ClaimsSupported:                        []string{"iss", "sub", "aud", "exp", "iat", "auth_time", "nonce", "name", "preferred_username", "email", "email_verified"},
		TokenEndpointAuthMethodsSupported:      methods,
		RevocationEndpointAuthMethodsSupported: methods,
	}}), nil
}

func (s *server) OpenIDConfiguration(ctx context.Context, r *op.Request[op.MetadataRequest]) (*op.Response, error) {
	return s.AuthorizationServerMetadata(ctx, r)
}

func (s *server) Keys(ctx context.Context, _ *op.Request[struct{}]) (*op.Response, error) {
	set, err := s.publicKeys(ctx)
	if err != nil {
		return nil, s.present(ctx, err, invalidClient)
	}
	return &op.Response{Header: http.Header{"Cache-Control": {"public, max-age=60"}}, Data: set}, nil
}
