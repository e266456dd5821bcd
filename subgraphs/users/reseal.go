package users

import (
	"context"
	"strings"

	"tidings/internal/fault"
	"tidings/internal/text"
)

const resealBatch = 100

// Reseal encrypts under the current key what is under an older one, or under none. Each account is a
// write of its own, so it can be interrupted at any moment and run again.
func (s *Service) Reseal(ctx context.Context, advance func(int)) error {
	for {
		stale, err := s.deps.Store.Stale(ctx, s.deps.Vault.Prefix(), resealBatch)
		if len(stale) == 0 {
			return err
		}
		for _, user := range stale {
			if _, err := s.change(ctx, user, s.reseal); err != nil && !fault.Is(err, fault.NotFound) {
				return err
			}
		}
		advance(len(stale))
	}
}

// Sealed reports whether Reseal has nothing left to do.
func (s *Service) Sealed(ctx context.Context) (bool, error) {
	stale, err := s.deps.Store.Stale(ctx, s.deps.Vault.Prefix(), 1)
	return len(stale) == 0, err
}

func (s *Service) reseal(a *Account) error {
	email, err := s.Email(&a.User)
	if err != nil {
		return err
	}
	if strings.Contains(a.StoredEmail, "@") {
		a.EmailKey = s.emailKey(text.HandleKey(email))
	}
	if email != "" {
		a.StoredEmail = s.deps.Vault.Seal(emailLabel(a.ID), email)
	}
	if a.Factor.Secret == "" {
		return nil
	}
	secret, err := s.deps.Vault.Open(factorLabel(a.ID), a.Factor.Secret)
	a.Factor.Secret = s.deps.Vault.Seal(factorLabel(a.ID), secret)
	return err
}
