package users

import (
	"context"
	"fmt"
	"strings"

	"tidings/internal/fault"
	"tidings/internal/id"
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
			if _, err := s.change(ctx, user, func(a *Account) error { return s.reseal(ctx, a) }); err != nil && !fault.Is(err, fault.NotFound) {
				return fmt.Errorf("account %s: %w", user, err)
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

func (s *Service) reseal(ctx context.Context, a *Account) error {
	email, err := s.Email(&a.User)
	if err != nil {
		return err
	}
	if strings.Contains(a.StoredEmail, "@") {
		if a.EmailKey, err = s.firstEmailKey(ctx, a.ID, email); err != nil {
			return err
		}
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

// firstEmailKey returns the key of an email that was stored plain. Two of those may differ only as ß
// does from ss, and then one keeps its narrower key, so that both still sign in.
func (s *Service) firstEmailKey(ctx context.Context, user id.ID, email string) (string, error) {
	keys := s.loginKeys(email)
	taken, err := s.takenFrom(ctx, user, s.loginKeys(text.Caseless(keys[0])))
	if taken {
		return keys[1], err
	}
	return keys[2], err
}

// Opens tells whether this process's keys open an account's stored email, and its factor's secret. What is empty opens.
func (s *Service) Opens(account id.ID, storedEmail, factorSecret string) (email, factor bool) {
	_, emailErr := s.Email(&User{ID: account, StoredEmail: storedEmail})
	_, factorErr := s.deps.Vault.Open(factorLabel(account), factorSecret)
	return emailErr == nil, factorSecret == "" || factorErr == nil
}
