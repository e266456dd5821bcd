package users

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/text"
)

// Applicant is what someone gives to sign up.
type Applicant struct {
	Handle, Password, Email, DisplayName string

	Key idempotency.Key // By which SignedUp knows the account again.
}

// SignUp makes an account and signs in to it.
func (s *Service) SignUp(ctx context.Context, applicant Applicant) (*Grant, error) {
	account, err := s.register(applicant)
	if err == nil {
		err = checkPassword("password", applicant.Password)
	}
	if err != nil {
		return nil, err
	}
	if err := s.create(ctx, account, applicant); err != nil {
		return nil, err
	}
	return s.StartSession(ctx, Proven{UserID: account.ID}, Session{Key: applicant.Key}, time.Time{})
}

// Provision makes an account that no password signs in to, under an ID that the caller has chosen.
func (s *Service) Provision(ctx context.Context, user id.ID, handle, name string) error {
	account, err := s.register(Applicant{Handle: handle, DisplayName: name})
	if err != nil {
		return err
	}
	account.ID, account.Events = user, []events.Event{events.New(s.deps.IDs, events.UserChanged{UserID: user})}
	return s.create(ctx, account, Applicant{})
}

func (s *Service) create(ctx context.Context, account Registration, applicant Applicant) (err error) {
	if strings.TrimSpace(applicant.Email) != "" {
		email, err := s.checkEmail(ctx, applicant.Email, account.ID)
		if err != nil {
			return err
		}
		s.setEmail(&account.Account, email)
		account.Events = append(account.Events, events.New(s.deps.IDs, events.LinkRequested{UserID: account.ID, Purpose: verifyEmail}))
	}
	if applicant.Password != "" {
		if account.PasswordHash, err = s.passwords.hash(ctx, applicant.Password); err != nil {
			return err
		}
	}
	switch err := s.deps.Store.Create(ctx, account); {
	case errors.Is(err, ErrHandleTaken):
		return fault.In("handle", fault.Conflict, "the handle %s is taken", account.Handle)
	case errors.Is(err, ErrEmailTaken):
		return errEmailTaken()
	default:
		return err
	}
}

// register checks an applicant's profile, and returns it as an account without credentials.
func (s *Service) register(applicant Applicant) (Registration, error) {
	handle := text.Handle(applicant.Handle)
	if handle == "" || len(handle) > text.MaxHandle || strings.TrimFunc(handle, text.InHandle) != "" {
		return Registration{}, fault.Invalid("handle", "handle must be 1 to %d letters from A to Z, digits and underscores", text.MaxHandle)
	}
	name, err := displayName(applicant.DisplayName)
	user := User{ID: s.deps.IDs.New(id.User), Handle: handle, DisplayName: cmp.Or(name, handle)}
	if applicant.Key != "" {
		user.ID = s.marked(user.ID, applicant.key())
	}
	return Registration{
		Account: Account{User: user}, HandleKey: text.HandleKey(handle),
		Events: []events.Event{events.New(s.deps.IDs, events.UserChanged{UserID: user.ID})},
	}, err
}
