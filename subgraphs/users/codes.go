package users

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/pquerna/otp/hotp"
	"golang.org/x/text/unicode/norm"

	"tidings/internal/fault"
	"tidings/internal/id"
)

const (
	stepSeconds    = 30
	recoveryCodes  = 10
	recoveryLength = 12
)

var errWrongCode = fault.In("code", fault.Unauthenticated, "the code is wrong, or has been used")

func plainCode(typed string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(norm.NFKC.String(typed)), "-", "")), "")
}

// changeWithCode is change for an edit that spends a code. A recovery code is too long to guess, so it
// is not counted, and lets the owner in whatever someone else has tried.
func (s *Service) changeWithCode(ctx context.Context, user id.ID, typed string, edit func(*Account) error) (err error) {
	forgive := func() {}
	if len(plainCode(typed)) != recoveryLength {
		if forgive, err = s.throttleCodes(ctx, user); err != nil {
			return err
		}
	}
	if _, err = s.change(ctx, user, edit); !errors.Is(err, errWrongCode) {
		forgive()
	}
	return err
}

func (s *Service) renewRecovery(a *Account) (codes []string) {
	a.Factor.Recovery = nil
	for range recoveryCodes {
		code := strings.ToLower(rand.Text()[:recoveryLength])
		codes = append(codes, code[:4]+"-"+code[4:8]+"-"+code[8:])
		a.Factor.Recovery = append(a.Factor.Recovery, s.deps.Keys.Index.Sign("recovery", string(a.ID), code))
	}
	return codes
}

// spendCode uses up a recovery code, or a code of the step before, at or after this one.
func (s *Service) spendCode(a *Account, typed string) error {
	code := plainCode(typed)
	if at := slices.Index(a.Factor.Recovery, s.deps.Keys.Index.Sign("recovery", string(a.ID), code)); at >= 0 {
		a.Factor.Recovery = slices.Delete(a.Factor.Recovery, at, at+1)
		return nil
	}
	secret, err := s.deps.Vault.Open(factorLabel(a.ID), a.Factor.Secret)
	if err != nil {
		return err
	}
	now := s.deps.Now().Unix() / stepSeconds
	for step := max(now-1, a.Factor.LastStep+1); step <= now+1; step++ {
		if hotp.Validate(code, uint64(step), secret) {
			a.Factor.LastStep = step
			return nil
		}
	}
	return errWrongCode
}
