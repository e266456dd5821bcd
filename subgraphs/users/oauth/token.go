package oauth

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/users/partners"
)

// temporarilyUnavailable is the nearest that OAuth has to an outage or a rate limit.
const temporarilyUnavailable = "temporarily_unavailable"

func (s *server) VerifyClient(ctx context.Context, r *op.Request[op.ClientCredentials]) (op.Client, error) {
	if !slices.Contains(grantTypes(), oidc.GrantType(r.Form.Get("grant_type"))) {
		return nil, oidc.ErrUnsupportedGrantType().WithDescription("the grant type must be %s", oidc.GrantTypeClientCredentials)
	}
	viewer, err := s.deps.Partners.Verify(ctx, partners.Credentials{ClientID: id.ID(r.Data.ClientID), ClientSecret: r.Data.ClientSecret})
	if err != nil {
		return nil, s.present(ctx, err)
	}
	return client{viewer}, nil
}

// ClientCredentialsExchange grants the scopes that are asked for or, if none is, all of the partner's.
func (s *server) ClientCredentialsExchange(ctx context.Context, r *op.ClientRequest[oidc.ClientCredentialsRequest]) (*op.Response, error) {
	viewer := r.Client.(client).viewer
	if asked := strings.Fields(r.Data.Scope.String()); len(asked) > 0 {
		if slices.ContainsFunc(asked, func(scope string) bool { return !r.Client.IsScopeAllowed(scope) }) {
			return nil, oidc.ErrInvalidScope().WithDescription("this client's scopes are: %s", viewer.Scope)
		}
		viewer.Scope = auth.Scope(strings.Join(slices.Compact(slices.Sorted(slices.Values(asked))), " "))
	}
	now := s.deps.Now().Truncate(time.Second) // As a token's times are.
	token, expiry, err := s.deps.Tokens.IssueAs(s.deps.Issuer, viewer)
	if err != nil {
		return nil, s.present(ctx, err)
	}
	return op.NewResponse(oidc.AccessTokenResponse{
		AccessToken: token, TokenType: oidc.BearerToken, ExpiresIn: uint64(expiry.Sub(now).Seconds()), Scope: strings.Fields(string(viewer.Scope)),
	}), nil
}

// present turns a fault into OAuth's kind of error. The library would show the client any other's text.
func (s *server) present(ctx context.Context, err error) error {
	code, shown := fault.Public(err).Code, oidc.ErrServerError()
	switch code {
	case fault.Unauthenticated:
		shown = oidc.ErrInvalidClient()
	case fault.BadUserInput:
		shown = oidc.ErrInvalidRequest()
	case fault.Unavailable:
		shown = &oidc.Error{ErrorType: temporarilyUnavailable}
	}
	return op.NewStatusError(shown.WithDescription("%s", fault.Present(ctx, s.deps.Log, err).Message), code.Status())
}
