package users

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
)

func errSessionEnded() error {
	return fault.New(fault.Unauthenticated, "this login session has ended: sign in again")
}

// Admit returns the viewer of an access token with their role, unless their login session has ended
// or their account cannot be used. A token from an outside issuer has no session.
func (s *Service) Admit(ctx context.Context, viewer auth.Viewer) (auth.Viewer, error) {
	users, err := s.deps.Store.Users(ctx, []id.ID{viewer.UserID})
	user := users[viewer.UserID]
	if user == nil || user.Standing != Active {
		return auth.Viewer{}, cmp.Or(err, errSessionEnded())
	}
	if viewer.SessionID != "" {
		if session, err := s.liveSession(ctx, viewer.SessionID); session == nil || !session.heldBy(user) {
			return auth.Viewer{}, cmp.Or(err, errSessionEnded())
		}
	}
	if viewer.Role = auth.Member; viewer.ClientID == "" { // No app is lent a moderator's powers.
		viewer.Role = user.Role
	}
	return viewer, nil
}

// WhileSignedIn returns a context that ends, with the reason as its cause, when the viewer's token
// expires or would be admitted differently. It is for connections that outlast a request.
func (s *Service) WhileSignedIn(ctx context.Context, viewer auth.Viewer, expiry time.Time) context.Context {
	return auth.While(ctx, s.deps.Bus, accountTopic(viewer.UserID), func() (time.Duration, error) {
		now, err := s.Admit(ctx, viewer)
		if err == nil && now.Role != viewer.Role {
			err = fault.New(fault.Unauthenticated, "this account's role has changed: connect again")
		}
		return expiry.Sub(s.deps.Now()), err
	})
}

func accountTopic(user id.ID) string { return "account/" + string(user) }

func (s *Service) recheckStreams(ctx context.Context, user id.ID) error {
	return s.deps.Bus.Signal(context.WithoutCancel(ctx), accountTopic(user))
}
