package partners

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// admitted returns the partner behind a token, if it still works. A partner's own token stands or falls
// with the secret that got it, which is returned too. A user's grant outlasts any secret.
func (s *Service) admitted(ctx context.Context, viewer auth.Viewer) (*Partner, Secret, error) {
	partner, err := s.Client(ctx, viewer.ClientID)
	if partner != nil {
		if secret, works := s.secret(partner, func(secret Secret) bool { return secret.ID == viewer.SessionID }); works || viewer.SignedIn() {
			return partner, secret, nil
		}
	}
	return nil, Secret{}, cmp.Or(err, fault.New(fault.Unauthenticated, "the credentials behind this access token have been revoked or replaced"))
}

func (p Partner) metered(viewer auth.Viewer) bool { return !p.FirstParty || !viewer.SignedIn() }

// Admit returns the viewer of a client's token, with those of its scopes that the client still has. metered
// is whether it runs only approved operations, under a quota: all do but a first-party app with a user.
func (s *Service) Admit(ctx context.Context, viewer auth.Viewer) (admitted auth.Viewer, metered bool, err error) {
	partner, _, err := s.admitted(ctx, viewer)
	if err != nil {
		return auth.Viewer{}, false, err
	}
	viewer.Scope = viewer.Scope.Within(partner.Scope())
	return viewer, partner.metered(viewer), nil
}

// WhileAdmitted returns a context that ends, with the reason as its cause, when the viewer's token
// expires, stops working or loses a scope.
func (s *Service) WhileAdmitted(ctx context.Context, viewer auth.Viewer, expiry time.Time) context.Context {
	return auth.While(ctx, s.deps.Bus, topic(viewer.ClientID), func() (time.Duration, error) {
		partner, secret, err := s.admitted(ctx, viewer)
		if err == nil && !partner.Scope().Covers(viewer.Scope) {
			err = fault.New(fault.Unauthenticated, "this client's scopes have changed: connect again")
		}
		if !secret.ExpiresAt.IsZero() && secret.ExpiresAt.Before(expiry) {
			expiry = secret.ExpiresAt
		}
		return expiry.Sub(s.deps.Now()), err
	})
}

func topic(partner id.ID) string { return "partner/" + string(partner) }
