package users

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/pquerna/otp/totp"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Factor is an account's authenticator (RFC 6238). It is owed only once User.TwoFactor is set.
type Factor struct {
	Secret   string   // Sealed.
	LastStep int64    // Of the last code that was taken, so that none is taken twice.
	Recovery []string // Keyed digests of the unused recovery codes.
}

// Authenticator is what an authenticator app needs.
type Authenticator struct {
	Secret, URI string
}

func factorLabel(user id.ID) string { return "totp " + string(user) }

// StartTwoFactor gives the viewer's account a secret, which takes effect when a code confirms it.
func (s *Service) StartTwoFactor(ctx context.Context, viewer auth.Viewer, password string) (*Authenticator, error) {
	errOn := fault.New(fault.Conflict, "this account already has a second factor: remove it first")
	proven, err := s.Confirm(ctx, viewer, Proof{Password: password})
	if fault.Public(err).Field == "code" {
		return nil, errOn
	}
	if err != nil {
		return nil, err
	}
	site, err := url.Parse(s.deps.Settings.BaseURL)
	if err != nil {
		return nil, err
	}
	var made Authenticator
	_, err = s.change(ctx, viewer.UserID, func(a *Account) error {
		if a.TwoFactor {
			return errOn
		}
		// A colon would end the issuer's part of the label.
		key, err := totp.Generate(totp.GenerateOpts{Issuer: strings.ReplaceAll(site.Hostname(), ":", "-"), AccountName: a.Handle})
		if err != nil {
			return err
		}
		made, a.Factor = Authenticator{key.Secret(), key.URL()}, Factor{Secret: s.deps.Vault.Seal(factorLabel(a.ID), key.Secret())}
		return cmp.Or(proven.holds(a), a.requirePassword())
	})
	return &made, err
}

// ConfirmTwoFactor switches the second factor on, and returns its recovery codes.
func (s *Service) ConfirmTwoFactor(ctx context.Context, viewer auth.Viewer, code string) (codes []string, err error) {
	if err := viewer.RequireOwner(); err != nil {
		return nil, err
	}
	err = s.changeWithCode(ctx, viewer.UserID, code, func(a *Account) error {
		if a.TwoFactor || a.Factor.Secret == "" {
			return fault.New(fault.Conflict, "no second factor is waiting to be confirmed: call startTwoFactor")
		}
		if err := s.spendCode(a, code); err != nil {
			return err
		}
		a.TwoFactor, codes = true, s.renewRecovery(a)
		return nil
	})
	if errors.Is(err, errWrongCode) {
		return nil, fault.Invalid("code", "the code is wrong: check the clock of the device that shows it")
	}
	return codes, err
}

// RenewRecoveryCodes replaces the viewer's recovery codes.
func (s *Service) RenewRecoveryCodes(ctx context.Context, viewer auth.Viewer, proof Proof) (codes []string, err error) {
	_, err = s.changeProven(ctx, viewer, proof, func(a *Account) error {
		if !a.TwoFactor {
			return fault.New(fault.Conflict, "this account has no second factor")
		}
		codes = s.renewRecovery(a)
		return nil
	})
	return codes, err
}

// RemoveTwoFactor switches the viewer's second factor off.
func (s *Service) RemoveTwoFactor(ctx context.Context, viewer auth.Viewer, proof Proof) (*User, error) {
	return s.changeProven(ctx, viewer, proof, func(a *Account) error {
		a.TwoFactor, a.Factor = false, Factor{}
		return nil
	})
}
