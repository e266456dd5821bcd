package users

import (
	"context"
	"errors"
	"maps"
	"net/mail"
	"slices"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

const maxEmailBytes = 254 // The longest address that SMTP carries.

func errEmailTaken() error {
	return fault.In("email", fault.Conflict, "another account has this email address")
}

// checkEmail returns an address without the space around it, unless it is malformed or another's.
func (s *Service) checkEmail(ctx context.Context, typed string, owner id.ID) (string, error) {
	email := strings.TrimSpace(typed)
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email || len(email) > maxEmailBytes {
		return "", fault.Invalid("email", "email must be one plain address, such as name@example.org")
	}
	// The store's own check cannot see a clash with an older spelling of the key.
	taken, err := s.takenFrom(ctx, owner, s.loginKeys(email))
	if taken {
		return "", errEmailTaken()
	}
	return email, err
}

// takenFrom reports whether an account other than the user's has any of the keys.
func (s *Service) takenFrom(ctx context.Context, user id.ID, keys []string) (bool, error) {
	owners, err := s.deps.Store.Owners(ctx, keys)
	return slices.ContainsFunc(slices.Collect(maps.Values(owners)), func(other id.ID) bool { return other != user }), err
}

// loginKeys returns the keys under which a handle or an email may be stored. New emails get the last.
// Those from before encryption have the first until they are sealed, and then the last if it is free, or else the second.
func (s *Service) loginKeys(login string) []string {
	key := text.HandleKey(login)
	if !strings.Contains(key, "@") {
		return []string{key}
	}
	return []string{key, s.emailKey(key), s.emailKey(text.Caseless(key))}
}

// emailKey cannot clash with a handle, or with an email that was its own key: neither starts with @.
func (s *Service) emailKey(key string) string { return "@" + s.deps.Keys.Index.Sign("email", key) }

func (s *Service) setEmail(a *Account, email string) {
	a.StoredEmail, a.EmailKey, a.EmailVerified = s.deps.Vault.Seal(emailLabel(a.ID), email), s.loginKeys(email)[2], false
}

func emailLabel(user id.ID) string { return "email " + string(user) }

// Email returns an account's address, or "" if it has none. The caller has checked who is asking.
func (s *Service) Email(user *User) (string, error) {
	if user.StoredEmail == "" || strings.Contains(user.StoredEmail, "@") { // It has yet to be sealed.
		return user.StoredEmail, nil
	}
	return s.deps.Vault.Open(emailLabel(user.ID), user.StoredEmail)
}

// ChangeEmail gives the viewer's account another address, and mails that a link to verify it. An
// empty one removes the address.
func (s *Service) ChangeEmail(ctx context.Context, viewer auth.Viewer, proof Proof, email string) (*User, error) {
	err := viewer.RequireOwner()
	if email = strings.TrimSpace(email); err == nil && email != "" {
		email, err = s.checkEmail(ctx, email, viewer.UserID)
	}
	if err != nil {
		return nil, err
	}
	user, err := s.changeProven(ctx, viewer, proof, func(a *Account) error {
		if email == "" {
			a.StoredEmail, a.EmailKey, a.EmailVerified = "", "", false
			return nil
		}
		if s.setEmail(a, email); s.deps.Mail != nil && !s.mayMail(a) {
			return errMailedLately()
		}
		return nil
	}, events.LinkRequested{UserID: viewer.UserID, Purpose: verifyEmail})
	if errors.Is(err, ErrEmailTaken) {
		return nil, errEmailTaken()
	}
	return user, err
}

// mayMail reports whether the account has not been mailed lately, and notes that it now will be.
func (s *Service) mayMail(a *Account) bool {
	const interval = time.Minute
	if s.deps.Now().Sub(a.MailedAt) < interval {
		return false
	}
	a.MailedAt = s.deps.Now()
	return true
}

func errMailedLately() error {
	return fault.New(fault.RateLimited, "a link was mailed for this account less than a minute ago: wait, and ask again")
}
