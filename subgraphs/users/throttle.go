package users

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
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

// throttle counts an attempt as failed before it is made, so that attempts made at once are all
// counted. forgive takes that back. Counts are by the login as typed: if a handle and an email shared
// one, it would show that they are the same account.
func (s *Service) throttle(ctx context.Context, login string) (forgive func(), err error) {
	type count struct {
		name   string
		policy quota.Policy
	}
	keys, from := s.loginKeys(login), auth.OriginFrom(ctx).Address
	address := ratelimit.Range(from)
	of := func(failures int, parts ...string) count {
		return count{"login:" + s.deps.Keys.Index.Sign(parts...), quota.Policy{Points: failures, Window: throttleWindow}}
	}
	var counts, spent []count
	if from.IsValid() {
		counts = append(counts, of(failuresOfAddress, "address", address))
	}
	counts = append(counts, of(failuresOfPair, "pair", keys[len(keys)-1], address), of(failuresOfLogin, "login", keys[len(keys)-1]))
	forgive = func() {
		for _, c := range spent {
			_, _ = s.deps.Failures.Spend(context.WithoutCancel(ctx), c.name, c.policy, -1) // At worst, one success counts as a failure.
		}
	}
	if s.deps.Failures == nil {
		return forgive, nil
	}
	for _, c := range counts {
		balance, err := s.deps.Failures.Spend(ctx, c.name, c.policy, 1)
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
