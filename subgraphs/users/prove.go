package users

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Proof is what shows that an account is the caller's.
type Proof struct {
	Password string
	// Code is from an authenticator or is a recovery code. Only an account with a second factor needs one.
	Code string
}

// ErrCodeOwed says that the password is right, and that the account needs a Proof's Code too.
var ErrCodeOwed = fault.In("code", fault.Unauthenticated, "this account needs a code from its authenticator, or a recovery code")

// Proven is an account whose owner has just shown a Proof. It lapses when the account's login sessions are ended.
type Proven struct {
	UserID id.ID
	Epoch  int64
}

func (p Proven) holds(a *Account) error {
	if a.Epoch != p.Epoch {
		return errSessionEnded()
	}
	return nil
}

// Prove checks a login. Unknown logins take as long, and are throttled in the same way, as known ones.
func (s *Service) Prove(ctx context.Context, login string, proof Proof) (Proven, error) {
	account, err := s.accountOf(ctx, login)
	if err != nil {
		return Proven{}, err
	}
	proven, err := s.try(ctx, login, cmp.Or(account, new(Account)), proof, fault.New(fault.Unauthenticated, "the login or the password is wrong"))
	if err == nil && account.Standing == Suspended {
		return Proven{}, fault.New(fault.Forbidden, "this account has been suspended")
	}
	return proven, err
}

// Confirm has a signed-in viewer prove themselves again, before a change that a stolen token must not be enough for.
func (s *Service) Confirm(ctx context.Context, viewer auth.Viewer, proof Proof) (Proven, error) {
	if err := viewer.RequireOwner(); err != nil {
		return Proven{}, err
	}
	account, err := s.deps.Store.Account(ctx, viewer.UserID)
	if account == nil {
		return Proven{}, cmp.Or(err, errSessionEnded())
	}
	if account.PasswordHash == "" { // Its token comes from an outside issuer, which has done the proving.
		return Proven{account.ID, account.Epoch}, nil
	}
	// Not UNAUTHENTICATED, on which clients refresh their token and try again.
	proven, err := s.try(ctx, account.Handle, account, proof, fault.Invalid("password", "the password is wrong"))
	if failed := fault.Public(err); err != nil && failed.Field == "code" {
		return Proven{}, fault.Invalid("code", "%s", failed.Message)
	}
	return proven, err
}

func (s *Service) try(ctx context.Context, login string, account *Account, proof Proof, wrong error) (Proven, error) {
	forgive, err := s.throttle(ctx, login)
	if err != nil {
		return Proven{}, err
	}
	right, err := s.passwords.matches(ctx, proof.Password, account.PasswordHash)
	barred := s.deps.Settings.BarredPassword
	switch {
	case err != nil:
	case !right, barred != "" && subtle.ConstantTimeCompare([]byte(proof.Password), []byte(barred)) == 1:
		return Proven{}, wrong
	case account.TwoFactor && proof.Code == "":
		err = ErrCodeOwed
	case account.TwoFactor:
		err = s.changeWithCode(ctx, account.ID, proof.Code, func(a *Account) error { return s.spendCode(a, proof.Code) })
	}
	if !errors.Is(err, errWrongCode) {
		forgive()
	}
	return Proven{account.ID, account.Epoch}, err
}

// accountOf finds an account by handle or email, with the same reads whether or not there is one.
func (s *Service) accountOf(ctx context.Context, login string) (*Account, error) {
	keys := s.loginKeys(login)
	owners, err := s.deps.Store.Owners(ctx, keys)
	if err != nil {
		return nil, err
	}
	var owner id.ID
	for _, key := range keys {
		owner = cmp.Or(owner, owners[key])
	}
	account, err := s.deps.Store.Account(ctx, owner)
	if account == nil || account.Standing == Closing {
		return nil, err
	}
	return account, nil
}

// ChangePassword ends every login session of the viewer's account, and starts one in place of theirs.
func (s *Service) ChangePassword(ctx context.Context, viewer auth.Viewer, proof Proof, password string) (*Grant, error) {
	if err := cmp.Or(viewer.RequireOwner(), checkPassword("newPassword", password)); err != nil {
		return nil, err
	}
	proven, err := s.Confirm(ctx, viewer, proof)
	if err != nil {
		return nil, err
	}
	hash, err := s.passwords.hash(ctx, password)
	if err != nil {
		return nil, err
	}
	before, err := s.deps.Sessions.Session(ctx, viewer.SessionID)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx) // The change ends the very socket that may have asked for it.
	account, err := s.change(ctx, viewer.UserID, func(a *Account) error {
		err := cmp.Or(proven.holds(a), a.requirePassword())
		a.PasswordHash = hash
		a.Epoch++
		return err
	})
	if err != nil {
		return nil, err
	}
	before = cmp.Or(before, new(Session))
	return s.StartSession(ctx, Proven{account.ID, account.Epoch}, Session{Name: before.Name, Device: before.Device, Resume: before.Resume}, time.Time{})
}

// changeProven is change for an edit of the viewer's own account that needs a Proof.
func (s *Service) changeProven(ctx context.Context, viewer auth.Viewer, proof Proof, edit func(*Account) error, caused ...events.Payload) (*User, error) {
	proven, err := s.Confirm(ctx, viewer, proof)
	if err != nil {
		return nil, err
	}
	account, err := s.change(ctx, viewer.UserID, func(a *Account) error { return cmp.Or(proven.holds(a), edit(a)) }, caused...)
	if err != nil {
		return nil, err
	}
	account.Shown = Whole
	return &account.User, nil
}
