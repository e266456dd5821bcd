package oauth

import (
	"cmp"
	"context"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

const idTokenLifetime = 15 * time.Minute

// identity is what an app is told of its user. The library's type would leave a false email_verified out.
type identity struct {
	Subject       id.ID  `json:"sub"`
	Name          string `json:"name,omitempty"`
	Handle        string `json:"preferred_username,omitempty"`
	Email         string `json:"email,omitempty"`
	EmailVerified *bool  `json:"email_verified,omitempty"`
}

func (s *Service) identity(user *users.User, scope auth.Scope) (told identity, err error) {
	if told.Subject = user.ID; scope.Has(auth.ScopeProfile) {
		told.Name, told.Handle = user.DisplayName, user.Handle
	}
	if scope.Has(auth.ScopeEmail) && user.StoredEmail != "" {
		told.EmailVerified = &user.EmailVerified
		told.Email, err = s.deps.Users.Email(user)
	}
	return told, err
}

func (s *Service) idToken(ctx context.Context, code *Code, user *users.User, scope auth.Scope) (string, error) {
	type login struct {
		At    int64  `json:"auth_time"`
		Nonce string `json:"nonce,omitempty"`
	}
	told, err := s.identity(user, scope)
	if err != nil {
		return "", err
	}
	signer, err := s.signer(ctx)
	if err != nil {
		return "", err
	}
	now := s.deps.Now()
	return jwt.Signed(signer).Claims(told).Claims(login{code.SignedInAt.Unix(), code.Nonce}).Claims(jwt.Claims{
		Issuer: s.deps.Issuer, Audience: jwt.Audience{string(code.ClientID)}, IssuedAt: jwt.NewNumericDate(now), Expiry: jwt.NewNumericDate(now.Add(idTokenLifetime)),
	}).Serialize()
}

func (s *server) UserInfo(ctx context.Context, r *op.Request[oidc.UserInfoRequest]) (*op.Response, error) {
	if r.URL.Query().Has("access_token") {
		return nil, oidc.ErrInvalidRequest().WithDescription("the token must not be in the URL, where it would be logged")
	}
	told, err := s.userInfo(ctx, r.Data.AccessToken)
	if err != nil {
		return nil, s.present(ctx, err, invalidToken)
	}
	return op.NewResponse(told), nil
}

func (s *server) userInfo(ctx context.Context, token string) (identity, error) {
	viewer, err := s.Admit(ctx, token)
	if err != nil {
		return identity{}, err
	}
	if err := (auth.Need{What: "userinfo", AnyOf: auth.ScopeOpenID, Account: true}).Check(viewer.Scope, viewer.SignedIn()); err != nil {
		return identity{}, err
	}
	found, err := s.deps.Users.Read(ctx, []id.ID{viewer.UserID})
	if found[viewer.UserID] == nil {
		return identity{}, cmp.Or(err, fault.New(fault.Unauthenticated, "there is no such account"))
	}
	return s.identity(found[viewer.UserID], viewer.Scope)
}
