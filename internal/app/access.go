package app

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/config"
	"tidings/internal/fault"
	"tidings/internal/quota"
	"tidings/subgraphs/users/partners"
)

func (a *App) approved(ctx context.Context, documentID string) (string, error) {
	text, err := a.services.partners.Approved(ctx, auth.From(ctx), documentID)
	if err != nil {
		return "", a.refusal(ctx, err)
	}
	return text, nil
}

// approvedOnly leaves anonymous callers to charge, since any client must be able to sign in.
func approvedOnly(ctx context.Context) bool { return passFrom(ctx).metered }

// shareable holds for partners too. Answers vary by Authorization, so a cache gives theirs to nobody else.
func shareable(ctx context.Context) bool { return !auth.From(ctx).SignedIn() }

// charge is the last word on whether a client, or a caller without an account, may run an operation.
func (a *App) charge(ctx context.Context, usage gateway.Usage, header http.Header) error {
	switch viewer := auth.From(ctx); {
	case passFrom(ctx).metered:
		return a.chargePartner(ctx, viewer, usage, header)
	case viewer.ClientID != "":
		if err := viewer.Meets(a.needs(usage.Kind, usage.Fields)...); err != nil {
			return a.refusal(ctx, err)
		}
		return nil
	case viewer.SignedIn(), a.config.Anonymous == config.Open, signsIn(usage):
		return nil
	case a.config.Anonymous == config.Closed:
		return a.refusal(ctx, viewer.Require())
	case usage.DocumentID == "":
		return a.refusal(ctx, fault.New(fault.Unauthenticated, "sign in first: without a token, only this site's persisted operations may be run, by their ids"))
	default:
		return nil
	}
}

// signsIn reports whether an operation does nothing but ask who may sign up, get tokens or follow a mailed link.
// Its payload leads on to other data only if it succeeds, and then the caller has an account with which to read that anyway.
func signsIn(usage gateway.Usage) bool {
	open := map[string][]string{
		"query":    {"signUps"},
		"mutation": {"signUp", "signIn", "refreshSession", "requestPasswordReset", "resetPassword", "verifyEmail"},
	}[usage.Kind]
	fields := slices.DeleteFunc(slices.Clone(usage.Fields), func(field string) bool { return field == "__typename" })
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(field string) bool { return !slices.Contains(open, field) })
}

func (a *App) chargePartner(ctx context.Context, viewer auth.Viewer, usage gateway.Usage, header http.Header) error {
	op := partners.Operation{Kind: usage.Kind, Name: cmp.Or(usage.Name, usage.DocumentID), Needs: a.needs(usage.Kind, usage.Fields)}
	receipt, err := a.services.partners.Charge(ctx, viewer, op, usage.Cost)
	if receipt != (partners.Receipt{}) {
		quota.Announce(header, "cost", receipt.Policy, receipt.Balance)
	}
	if err == nil {
		return nil
	}
	refusal := a.refusal(ctx, err)
	switch fault.Public(err).Code {
	case fault.RateLimited:
		refusal.RetryAfter = receipt.Balance.Reset
	case fault.LimitExceeded:
		refusal.Status = http.StatusBadRequest // As for any operation that is over a limit.
	}
	return refusal
}
