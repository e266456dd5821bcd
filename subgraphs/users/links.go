package users

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/mail"
)

// What a mailed link is for. Each is also the last part of its page's path.
const (
	verifyEmail   = "verify-email"
	resetPassword = "reset-password"
)

type link struct {
	lifetime      time.Duration
	subject, text string
}

func linkFor(purpose string) link {
	if purpose == resetPassword {
		return link{time.Hour, "Reset your password", "To choose a new password for @%s, open this link within an hour:"}
	}
	return link{48 * time.Hour, "Confirm your email address", "To confirm that this address belongs to @%s, open this link within two days:"}
}

// RequestVerification mails the viewer another link to verify their address.
func (s *Service) RequestVerification(ctx context.Context, viewer auth.Viewer) error {
	if err := cmp.Or(viewer.RequireOwner(), s.canMail()); err != nil {
		return err
	}
	_, err := s.change(ctx, viewer.UserID, func(a *Account) error {
		switch {
		case a.StoredEmail == "":
			return fault.New(fault.Conflict, "this account has no email address: give it one with changeEmail")
		case a.EmailVerified:
			return errUnchanged
		case !s.mayMail(a):
			return errMailedLately()
		}
		return nil
	}, events.LinkRequested{UserID: viewer.UserID, Purpose: verifyEmail})
	return err
}

// RequestReset mails a link to choose a new password. Its answer is the same whether or not the
// login has an account, or that an address.
func (s *Service) RequestReset(ctx context.Context, login string) error {
	if err := s.canMail(); err != nil {
		return err
	}
	account, err := s.accountOf(ctx, login)
	if account == nil {
		return err
	}
	_, err = s.change(ctx, account.ID, func(a *Account) error {
		if a.StoredEmail == "" || a.requirePassword() != nil || !s.mayMail(a) {
			return errUnchanged
		}
		return nil
	}, events.LinkRequested{UserID: account.ID, Purpose: resetPassword})
	return err
}

func (s *Service) canMail() error {
	if s.deps.Mail == nil {
		return fault.New(fault.Unavailable, "this site sends no mail: ask its operator for help")
	}
	return nil
}

// mailLink makes the token only now, so that no queue or store ever holds one.
func (s *Service) mailLink(ctx context.Context, _ events.Event, request events.LinkRequested) error {
	account, err := s.deps.Store.Account(ctx, request.UserID)
	if account == nil || account.Standing == Closing || account.StoredEmail == "" || s.deps.Mail == nil {
		return err
	}
	email, err := s.Email(&account.User)
	if err != nil {
		return err
	}
	l := linkFor(request.Purpose)
	token := s.linkToken(request.Purpose, account, strconv.FormatInt(s.deps.Now().Add(l.lifetime).Unix(), 10))
	return s.deps.Mail(ctx, mail.Message{To: email, Subject: l.subject, Text: fmt.Sprintf(
		l.text+"\n\n%s/account/%s?token=%s\n\nIf you did not ask for this, you can ignore it.\n", account.Handle, s.deps.Settings.BaseURL, request.Purpose, token)})
}

// linkToken is signed over the address and the password, so it works once, and not after either changes.
func (s *Service) linkToken(purpose string, a *Account, expiry string) string {
	email, _ := s.Email(&a.User)
	password := a.PasswordHash
	if purpose == verifyEmail {
		password = ""
	}
	return strings.Join([]string{"1", string(a.ID), expiry, s.deps.Keys.Links.Sign(purpose, string(a.ID), expiry, email, password)}, ".")
}

// follow edits the account that a link was mailed to, whose address is thereby verified.
func (s *Service) follow(ctx context.Context, purpose, token string, edit func(*Account) error) error {
	refused := fault.Invalid("token", "this link has been used, has expired or is incomplete: ask for a new one")
	token = strings.TrimSpace(token)
	parts := strings.Split(token, ".")
	if len(parts) != 4 {
		return refused
	}
	if expiry, _ := strconv.ParseInt(parts[2], 10, 64); s.deps.Now().Unix() > expiry {
		return refused
	}
	_, err := s.change(ctx, id.ID(parts[1]), func(a *Account) error {
		if hashToken(token) != hashToken(s.linkToken(purpose, a, parts[2])) { // Digests, so that timing tells nothing.
			return refused
		}
		a.EmailVerified = true
		return edit(a)
	})
	if fault.Is(err, fault.NotFound) {
		return refused
	}
	return err
}

// VerifyEmail takes the token of a mailed link as proof of the account's address.
func (s *Service) VerifyEmail(ctx context.Context, token string) error {
	return s.follow(ctx, verifyEmail, token, func(*Account) error { return nil })
}

// ResetPassword takes the token of a mailed link, and ends every login session. It does not sign in,
// so a second factor is still owed.
func (s *Service) ResetPassword(ctx context.Context, token, password string) error {
	if err := checkPassword("newPassword", password); err != nil {
		return err
	}
	return s.follow(ctx, resetPassword, token, func(a *Account) (err error) {
		a.Epoch++
		a.PasswordHash, err = s.passwords.hash(ctx, password)
		return err
	})
}
