package partners

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/quota"
)

// Receipt is how a partner's quota stands. It is zero if the quota was not asked.
type Receipt struct {
	Policy  quota.Policy
	Balance quota.Balance
}

// Charge refuses an operation that a partner's scopes or quota do not allow, or else spends its cost.
// Either way it is counted in the partner's usage, under the operation's name.
func (s *Service) Charge(ctx context.Context, viewer auth.Viewer, op Operation, cost int) (Receipt, error) {
	partner, _, err := s.admitted(ctx, viewer)
	if err != nil {
		return Receipt{}, err
	}
	cost = max(cost, 1) // Nothing runs for free.
	used := Usage{Day: day(s.deps.Now()), Partner: partner.ID, Operation: op.Name, Requests: 1}
	receipt, err := s.spend(ctx, partner, viewer, op, cost)
	if err == nil {
		used.Cost = int64(cost)
	} else {
		used.Refused = 1
	}
	s.meter.add(used)
	return receipt, err
}

func (s *Service) spend(ctx context.Context, partner *Partner, viewer auth.Viewer, op Operation, cost int) (Receipt, error) {
	if err := allow(viewer.Scope.Within(partner.Scope()), viewer.SignedIn(), op); err != nil {
		return Receipt{}, err
	}
	policy := partner.Quota
	balance, err := s.deps.Ledger.Spend(ctx, string(partner.ID), policy, cost)
	switch {
	case err != nil:
		return Receipt{}, err
	case cost > policy.Points:
		err = fault.New(fault.LimitExceeded, "the operation costs %d points, which is more than the whole quota of %d: ask for smaller pages", cost, policy.Points)
	case !balance.Granted:
		err = fault.New(fault.RateLimited, "the operation costs %d points, and the quota has %d left in this window", cost, balance.Remaining)
	}
	return Receipt{policy, balance}, err
}
