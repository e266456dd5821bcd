package oauth

import (
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/auth"
)

func grantTypes() []oidc.GrantType { return []oidc.GrantType{oidc.GrantTypeClientCredentials} }

// client is a partner that has proved itself, as the library sees it. No user signs in through one,
// so it has no redirects and gets no ID token.
type client struct{ viewer auth.Viewer }

type scopeFilter = func([]string) []string

func unfiltered(scopes []string) []string { return scopes }

func (c client) GetID() string                                  { return string(c.viewer.ClientID) }
func (c client) IsScopeAllowed(scope string) bool               { return c.viewer.Scope.Has(scope) }
func (client) ApplicationType() op.ApplicationType              { return op.ApplicationTypeWeb }
func (client) AuthMethod() oidc.AuthMethod                      { return oidc.AuthMethodBasic }
func (client) GrantTypes() []oidc.GrantType                     { return grantTypes() }
func (client) AccessTokenType() op.AccessTokenType              { return op.AccessTokenTypeJWT }
func (client) RedirectURIs() []string                           { return nil }
func (client) PostLogoutRedirectURIs() []string                 { return nil }
func (client) ResponseTypes() []oidc.ResponseType               { return nil }
func (client) LoginURL(string) string                           { return "" }
func (client) IDTokenLifetime() time.Duration                   { return 0 }
func (client) IDTokenUserinfoClaimsAssertion() bool             { return false }
func (client) RestrictAdditionalIdTokenScopes() scopeFilter     { return unfiltered } //nolint:revive // The library's name.
func (client) RestrictAdditionalAccessTokenScopes() scopeFilter { return unfiltered }
func (client) DevMode() bool                                    { return false }
func (client) ClockSkew() time.Duration                         { return 0 }
