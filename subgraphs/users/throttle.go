package users

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/quota"
	"tidings/internal/ratelimit"
)

// The failed attempts allowed in a window. One address gets only a part of a login's allowance, so
// that a stranger cannot easily lock its owner out.
const (
	throttleWindow    = 15 * time.Minute
	failuresOfPair    = 10
	failuresOfLogin   = 50
	failuresOfAddress = 100
)

// Someone who has the password could find a code of six digits within weeks at that rate. So those
// are counted for the account too, and for longer.
const (
	codeWindow      = 24 * time.Hour
	failuresOfCodes = 20
)

type count struct {
	of     []string
	policy quota.Policy
}

// throttle counts an attempt at a login. Counts are by the login as typed: if a handle and an email
// shared one, it would show that they are the same account.
func (s *Service) throttle(ctx context.Context, login string) (forgive func(), err error) {
	keys, from := s.loginKeys(login), auth.OriginFrom(ctx).Address
	key, address := keys[len(keys)-1], ratelimit.Range(from)
	of := func(failures int, parts ...string) count {
		return count{parts, quota.Policy{Points: failures, Window: throttleWindow}}
	}
	counts := []count{of(failuresOfAddress, "address", address), of(failuresOfPair, "pair", key, address), of(failuresOfLogin, "login", key)}
	if !from.IsValid() {
		counts = counts[1:]
	}
	return s.attempt(ctx, counts...)
}

// throttleCodes counts an attempt at an account's authenticator.
func (s *Service) throttleCodes(ctx context.Context, user id.ID) (forgive func(), err error) {
	return s.attempt(ctx, count{[]string{"codes", string(user)}, quota.Policy{Points: failuresOfCodes, Window: codeWindow}})
}

// attempt counts an attempt as failed before it is made, so that attempts made at once are all
// counted. forgive takes that back.
func (s *Service) attempt(ctx context.Context, counts ...count) (forgive func(), err error) {
	spend := func(ctx context.Context, c count, points int) (quota.Balance, error) {
		return s.deps.Failures.Spend(ctx, "login:"+s.deps.Keys.Index.Sign(c.of...), c.policy, points)
	}
	var spent []count
	forgive = func() {
		for _, c := range spent {
			_, _ = spend(context.WithoutCancel(ctx), c, -1) // At worst, one success counts as a failure.
		}
	}
	if s.deps.Failures == nil {
		return forgive, nil
	}
	for _, c := range counts {
		balance, err := spend(ctx, c, 1)
		if err == nil && !balance.Granted {
			err = fault.New(fault.RateLimited, "too many failed attempts: try again in %d minutes", balance.Reset/time.Minute+1)
		}
		if err != nil {
			forgive()
			return nil, err
		}
		spent = append(spent, c)
	}
	return forgive, nil
}
