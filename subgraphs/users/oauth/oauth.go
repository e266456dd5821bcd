// Package oauth owns the site's OAuth 2.1 and OpenID Connect provider: its requests, codes, keys and
// tokens. What a user grants an app is a login session, which the users package keeps.
package oauth

import (
	"context"
	"errors"
	"sync"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/vault"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/partners"
)

// Deps is what a Service needs.
type Deps struct {
	Issuer   string // The site's public URL, with no slash at its end.
	Store    Store
	Users    *users.Service
	Partners *partners.Service
	Tokens   *auth.Tokens
	Codes    vault.Signer
	Keys     *vault.Vault // Seals the keys of ID tokens.
	Now      func() time.Time
}

// Service holds the rules of the provider.
type Service struct {
	deps     Deps
	firstKey sync.Mutex
}

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps: deps} }

// Erase drops an account's codes, and its link to an outside issuer. It must come before the account
// is forgotten, or that issuer's next token would make it again.
func (s *Service) Erase(ctx context.Context, user id.ID) error {
	return s.deps.Store.Erase(ctx, user, s.deps.Now())
}

// Sweep drops the codes, keys and marks of erasure that are of no more use.
func (s *Service) Sweep(ctx context.Context) error {
	now := s.deps.Now()
	return errors.Join(
		s.deps.Store.DeleteCodes(ctx, now.Add(-codeMemory)), s.deps.Store.DeleteErased(ctx, now.Add(-ErasureMemory)), s.sweepKeys(ctx))
}
