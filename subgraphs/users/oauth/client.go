package oauth

import (
	"context"
	"slices"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/id"
	"tidings/subgraphs/users/partners"
)

func grantTypes() []oidc.GrantType {
	return []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeRefreshToken, oidc.GrantTypeClientCredentials}
}

func (s *server) VerifyClient(ctx context.Context, r *op.Request[op.ClientCredentials]) (op.Client, error) {
	if grant := oidc.GrantType(r.Form.Get("grant_type")); grant != "" && !slices.Contains(grantTypes(), grant) {
		return nil, oidc.ErrUnsupportedGrantType().WithDescription("the grant type must be one of %s", grantTypes())
	}
	caller, err := s.deps.Partners.Verify(ctx, partners.Credentials{ClientID: id.ID(r.Data.ClientID), ClientSecret: r.Data.ClientSecret})
	if err != nil {
		return nil, s.present(ctx, err, invalidClient)
	}
	return client{caller}, nil
}

// client is a partner that has proved itself, as the library sees it. The library asks only for its
// grant types, since it issues no token here and redirects nobody.
type client struct{ partners.Caller }

func (c client) GrantTypes() (allowed []oidc.GrantType) {
	if c.App.HasUsers() {
		allowed = append(allowed, oidc.GrantTypeCode, oidc.GrantTypeRefreshToken)
	}
	if !c.App.Public {
		allowed = append(allowed, oidc.GrantTypeClientCredentials)
	}
	return allowed
}

type scopeFilter = func([]string) []string

func unfiltered(scopes []string) []string { return scopes }

func (c client) GetID() string                                  { return string(c.ID) }
func (c client) IsScopeAllowed(scope string) bool               { return c.Scope().Has(scope) }
func (c client) RedirectURIs() []string                         { return c.App.RedirectURIs }
func (client) ApplicationType() op.ApplicationType              { return op.ApplicationTypeWeb }
func (client) AuthMethod() oidc.AuthMethod                      { return oidc.AuthMethodBasic }
func (client) AccessTokenType() op.AccessTokenType              { return op.AccessTokenTypeJWT }
func (client) PostLogoutRedirectURIs() []string                 { return nil }
func (client) ResponseTypes() []oidc.ResponseType               { return nil }
func (client) LoginURL(string) string                           { return "" }
func (client) IDTokenLifetime() time.Duration                   { return idTokenLifetime }
func (client) IDTokenUserinfoClaimsAssertion() bool             { return false }
func (client) RestrictAdditionalIdTokenScopes() scopeFilter     { return unfiltered } //nolint:revive // The library's name.
func (client) RestrictAdditionalAccessTokenScopes() scopeFilter { return unfiltered }
func (client) DevMode() bool                                    { return false }
func (client) ClockSkew() time.Duration                         { return 0 }
