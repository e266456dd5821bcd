package users

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
)

// Close deletes the viewer's account. This write hides it and all that it has made, and ends its
// login sessions. Its event has the rest erased.
func (s *Service) Close(ctx context.Context, viewer auth.Viewer, proof Proof) error {
	_, err := s.changeProven(ctx, viewer, proof, func(a *Account) error {
		*a = Account{User: User{ID: a.ID, Version: a.Version, Standing: Closing, Epoch: a.Epoch + 1}}
		return nil
	}, events.AccountClosed{UserID: viewer.UserID})
	return err
}

// Closing returns some of the accounts that have been closed and not yet forgotten.
func (s *Service) Closing(ctx context.Context, limit int) ([]id.ID, error) {
	return s.deps.Store.Closing(ctx, limit)
}

// Forget is the last step in erasing a closed account. It frees the handle.
func (s *Service) Forget(ctx context.Context, user id.ID) error {
	if err := s.endSessions(ctx, user, func(*Session) bool { return true }); err != nil {
		return err
	}
	return s.deps.Store.Delete(ctx, user)
}
