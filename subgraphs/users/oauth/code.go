package oauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/partners"
)

const (
	codeLifetime = 2 * time.Minute
	// codeMemory is how long an expired code is kept, to notice its reuse. It outlasts the form that made it.
	codeMemory = time.Hour
	// The lengths of a PKCE verifier (RFC 7636).
	minVerifier, maxVerifier = 43, 128
)

func hashCode(code string) string {
	digest := sha256.Sum256([]byte(code))
	return hex.EncodeToString(digest[:])
}

// Allow returns the URL that gives an app its code. A request has only one, so a form that is sent twice
// grants nothing more.
func (s *Service) Allow(ctx context.Context, request Request, proven users.Proven, signedInAt time.Time) (string, error) {
	if _, err := s.app(ctx, request.ClientID, request.RedirectURI); err != nil {
		return "", err
	}
	code := s.deps.Codes.Sign("code", request.Seed, string(proven.UserID))
	return s.response(request, url.Values{"code": {code}}), s.deps.Store.AddCode(ctx, Code{
		Hash: hashCode(code), UserID: proven.UserID, Epoch: proven.Epoch, ClientID: request.ClientID, RedirectURI: request.RedirectURI,
		Scope: request.Scope, Challenge: request.Challenge, Nonce: request.Nonce, SignedInAt: signedInAt, ExpiresAt: s.deps.Now().Add(codeLifetime),
	})
}

// redeem trades a code for a login session.
func (s *Service) redeem(ctx context.Context, app partners.Partner, given *oidc.AccessTokenRequest) (*Code, *users.Grant, error) {
	refused := func(why string) (*Code, *users.Grant, error) {
		return nil, nil, fault.New(fault.Unauthenticated, "%s", why)
	}
	code, err := s.deps.Store.Code(ctx, hashCode(given.Code))
	switch {
	case err != nil:
		return nil, nil, err
	case code == nil || code.ClientID != app.ID:
		return refused("the code is not one that this client was given")
	case code.RedirectURI != given.RedirectURI:
		return refused("redirect_uri must be the one in the authorization request")
	case len(given.CodeVerifier) < minVerifier || len(given.CodeVerifier) > maxVerifier || oidc.NewSHACodeChallenge(given.CodeVerifier) != code.Challenge:
		return refused("code_verifier must have 43 to 128 characters, and match the code_challenge")
	case code.SessionID != "":
		return nil, nil, s.reused(ctx, code.UserID, code.SessionID)
	case !s.deps.Now().Before(code.ExpiresAt):
		return refused("the code has expired")
	}
	var expiry time.Time
	if !code.Scope.Has(auth.ScopeOffline) { // The grant ends with its one access token.
		expiry = s.deps.Now().Add(s.deps.Tokens.Lifetime())
	}
	// The session comes first, so that whoever loses a race for the code has the winner's to end.
	grant, err := s.deps.Users.StartSession(ctx, users.Proven{UserID: code.UserID, Epoch: code.Epoch},
		users.Session{ClientID: app.ID, Scope: code.Scope, Name: cmp.Or(app.App.Title, app.Name)}, expiry)
	if err != nil {
		return nil, nil, err
	}
	switch holder, err := s.deps.Store.Redeem(ctx, code.Hash, grant.Session.ID); {
	case err != nil:
		return nil, nil, err
	case holder != grant.Session.ID:
		return nil, nil, s.reused(ctx, code.UserID, holder, grant.Session.ID)
	}
	return code, grant, nil
}

func (s *Service) reused(ctx context.Context, user id.ID, sessions ...id.ID) error {
	for _, session := range sessions {
		if err := s.deps.Users.EndSession(ctx, &users.Session{ID: session, UserID: user}); err != nil {
			return err
		}
	}
	return fault.New(fault.Unauthenticated, "the code has been used before, so the tokens that it gave have been revoked")
}
