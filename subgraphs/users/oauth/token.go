package oauth

import (
	"cmp"
	"context"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/subgraphs/users"
)

// ClientCredentialsExchange grants the scopes that are asked for or, if none is, all that the partner can use alone.
func (s *server) ClientCredentialsExchange(ctx context.Context, r *op.ClientRequest[oidc.ClientCredentialsRequest]) (*op.Response, error) {
	viewer := r.Client.(client).Viewer()
	asked := cmp.Or(auth.ScopeOf(r.Data.Scope...), viewer.Scope)
	if err := checkScope(asked, viewer.Scope); err != nil {
		return nil, err
	}
	viewer.Scope = asked
	return s.issue(ctx, viewer, oidc.AccessTokenResponse{})
}

func (s *server) CodeExchange(ctx context.Context, r *op.ClientRequest[oidc.AccessTokenRequest]) (*op.Response, error) {
	app := r.Client.(client).Partner
	code, grant, err := s.redeem(ctx, app, r.Data)
	if err != nil {
		return nil, s.present(ctx, err, invalidGrant)
	}
	scope, answer := code.Scope.Within(app.Scope()), oidc.AccessTokenResponse{RefreshToken: grant.RefreshToken}
	if scope.Has(auth.ScopeOpenID) {
		if answer.IDToken, err = s.idToken(ctx, code, grant.User, scope); err != nil {
			return nil, s.present(ctx, err, invalidGrant)
		}
	}
	return s.issue(ctx, holder(grant.Session, scope), answer)
}

// RefreshToken can narrow the one access token that it gives. The grant keeps its scopes.
func (s *server) RefreshToken(ctx context.Context, r *op.ClientRequest[oidc.RefreshTokenRequest]) (*op.Response, error) {
	app := r.Client.(client).Partner
	session, err := s.deps.Users.SessionOf(cache.Bypass(ctx), r.Data.RefreshToken)
	if err != nil {
		return nil, s.present(ctx, err, invalidGrant)
	}
	if session == nil || session.ClientID != app.ID || !app.Scope().Has(auth.ScopeOffline) {
		return nil, oidc.ErrInvalidGrant().WithDescription("the refresh token is not valid: have the user sign in again")
	}
	granted := session.Scope.Within(app.Scope())
	asked := cmp.Or(auth.ScopeOf(r.Data.Scopes...).Within(auth.AllScopes), granted)
	if err := checkScope(asked, granted); err != nil {
		return nil, err
	}
	grant, err := s.deps.Users.Refresh(ctx, r.Data.RefreshToken, app.ID)
	if err != nil {
		return nil, s.present(ctx, err, invalidGrant)
	}
	return s.issue(ctx, holder(grant.Session, asked), oidc.AccessTokenResponse{RefreshToken: grant.RefreshToken})
}

func holder(session users.Session, scope auth.Scope) auth.Viewer {
	return auth.Viewer{UserID: session.UserID, SessionID: session.ID, ClientID: session.ClientID, Scope: scope}
}

// issue completes an answer with the viewer's access token.
func (s *server) issue(ctx context.Context, viewer auth.Viewer, answer oidc.AccessTokenResponse) (*op.Response, error) {
	now := s.deps.Now().Truncate(time.Second) // As a token's times are.
	token, expiry, err := s.deps.Tokens.IssueAs(s.deps.Issuer, viewer)
	if err != nil {
		return nil, s.present(ctx, err, invalidGrant)
	}
	answer.AccessToken, answer.TokenType, answer.ExpiresIn, answer.Scope = token, oidc.BearerToken, uint64(expiry.Sub(now).Seconds()), viewer.Scope.List()
	return op.NewResponse(answer), nil
}

// Revocation ends the grant that a token of either kind belongs to. RFC 7009 has an unknown token succeed.
func (s *server) Revocation(ctx context.Context, r *op.ClientRequest[oidc.RevocationRequest]) (*op.Response, error) {
	viewer, _, invalid := s.deps.Tokens.Verify(r.Data.Token)
	if invalid != nil {
		session, err := s.deps.Users.SessionOf(cache.Bypass(ctx), r.Data.Token)
		if err != nil {
			return nil, s.present(ctx, err, invalidGrant)
		}
		if session == nil {
			return op.NewResponse(nil), nil
		}
		viewer = holder(*session, session.Scope)
	}
	switch {
	case viewer.ClientID != r.Client.(client).ID:
		return nil, oidc.ErrInvalidGrant().WithDescription("the token was not issued to this client")
	case viewer.Partner():
		return nil, &oidc.Error{ErrorType: "unsupported_token_type", Description: "a partner's own tokens end when its secret is replaced"}
	}
	if err := s.deps.Users.EndSession(ctx, &users.Session{ID: viewer.SessionID, UserID: viewer.UserID}); err != nil {
		return nil, s.present(ctx, err, invalidGrant)
	}
	return op.NewResponse(nil), nil
}
