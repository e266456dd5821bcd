package users

import (
	"cmp"
	"context"
	"errors"
	"net/mail"
	"strings"
	"unicode/utf8"

	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

const (
	minPassword   = 8
	maxPassword   = 256
	maxEmailBytes = 254 // The longest address that SMTP carries.
)

// Applicant is what someone gives to sign up.
type Applicant struct {
	Handle, Password, Email, DisplayName string
}

// SignUp makes an account and signs in to it.
func (s *Service) SignUp(ctx context.Context, applicant Applicant) (*Grant, error) {
	account, err := s.register(applicant)
	if err != nil {
		return nil, err
	}
	if n := utf8.RuneCountInString(applicant.Password); n < minPassword || n > maxPassword {
		return nil, fault.Invalid("password", "password must be %d to %d characters long", minPassword, maxPassword)
	}
	if account.PasswordHash, err = s.passwords.hash(ctx, applicant.Password); err != nil {
		return nil, err
	}
	switch err := s.deps.Store.Create(ctx, account); {
	case errors.Is(err, ErrHandleTaken):
		return nil, fault.In("handle", fault.Conflict, "the handle %s is taken", account.User.Handle)
	case errors.Is(err, ErrEmailTaken):
		return nil, fault.In("email", fault.Conflict, "another account has this email address")
	case err != nil:
		return nil, err
	}
	return s.startSession(ctx, account.User.ID)
}

// register checks an applicant's profile, and returns it as an account without a password.
func (s *Service) register(applicant Applicant) (Registration, error) {
	handle := text.Handle(applicant.Handle)
	if handle == "" || len(handle) > text.MaxHandle || strings.TrimFunc(handle, text.InHandle) != "" {
		return Registration{}, fault.Invalid("handle", "handle must be 1 to %d letters from A to Z, digits and underscores", text.MaxHandle)
	}
	name, err := displayName(applicant.DisplayName)
	if err != nil {
		return Registration{}, err
	}
	user := User{ID: s.deps.IDs.New(id.User), Handle: handle, DisplayName: cmp.Or(name, handle)}
	account := Registration{HandleKey: text.HandleKey(handle), Event: events.New(s.deps.IDs, events.UserChanged{UserID: user.ID})}
	if email := strings.TrimSpace(applicant.Email); email != "" {
		if address, err := mail.ParseAddress(email); err != nil || address.Address != email || len(email) > maxEmailBytes {
			return Registration{}, fault.Invalid("email", "email must be one plain address, such as name@example.org")
		}
		user.Email, account.EmailKey = &email, text.HandleKey(email)
	}
	account.User = user
	return account, nil
}
