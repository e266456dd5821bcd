package social

import (
	"cmp"
	"context"
	"errors"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

// maxDismissals bounds the work of ranking for one account.
const maxDismissals = 10_000

// Dismiss keeps an account out of the viewer's suggestions.
func (s *Service) Dismiss(ctx context.Context, viewer auth.Viewer, target id.ID) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		if before, err := s.standing(ctx, edge); err != nil || !before.Reachable() {
			return cmp.Or(err, errNoAccount())
		}
		err := s.deps.Store.Dismiss(ctx, edge, maxDismissals, events.New(s.deps.IDs, events.DismissalChanged{UserID: edge.From}))
		if errors.Is(err, ErrNoRoom) {
			return fault.New(fault.LimitExceeded, "an account can dismiss at most %d others: restore one first", maxDismissals)
		}
		return err
	})
}

// Restore undoes Dismiss. It returns nil for an account that the viewer cannot look up.
func (s *Service) Restore(ctx context.Context, viewer auth.Viewer, target id.ID) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		return s.deps.Store.Restore(ctx, edge, events.New(s.deps.IDs, events.DismissalChanged{UserID: edge.From}))
	})
}

// Dismissed returns a page of the accounts that the viewer has dismissed.
func (s *Service) Dismissed(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Account], error) {
	return s.own(ctx, viewer, request, s.deps.Store.Dismissed)
}
