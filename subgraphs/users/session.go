package users

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Admit refuses the viewer of an access token whose login session has ended.
func (s *Service) Admit(ctx context.Context, viewer auth.Viewer) error {
	session, err := s.liveSession(ctx, viewer.SessionID)
	if err != nil || session == nil {
		return cmp.Or(err, errSessionEnded())
	}
	return nil
}

func errSessionEnded() error {
	return fault.New(fault.Unauthenticated, "this login session has ended: sign in again")
}

// WhileSignedIn returns a context that ends, with the reason as its cause, when the viewer's token
// expires or their login session ends. It is for connections that outlast a request.
func (s *Service) WhileSignedIn(ctx context.Context, viewer auth.Viewer, expiry time.Time) context.Context {
	return auth.While(ctx, s.deps.Bus, sessionTopic(viewer.SessionID), func() (time.Duration, error) {
		return expiry.Sub(s.deps.Now()), s.Admit(ctx, viewer)
	})
}

func sessionTopic(session id.ID) string { return "session/" + string(session) }

// SignOut ends the viewer's login session.
func (s *Service) SignOut(ctx context.Context, viewer auth.Viewer) error {
	if err := viewer.Require(); err != nil {
		return err
	}
	return s.endSession(ctx, viewer.SessionID)
}

func (s *Service) endSession(ctx context.Context, session id.ID) error {
	if err := s.deps.Sessions.DeleteSession(ctx, session); err != nil {
		return err
	}
	return s.deps.Bus.Signal(context.WithoutCancel(ctx), sessionTopic(session))
}

// SetDevice replaces what the viewer's login session knows of its device.
func (s *Service) SetDevice(ctx context.Context, viewer auth.Viewer, d device.Device) error {
	if err := cmp.Or(viewer.Require(), d.Validate()); err != nil {
		return err
	}
	return s.deps.Sessions.SetDevice(ctx, viewer.SessionID, d)
}

// Device returns what the viewer's login session knows of its device.
func (s *Service) Device(ctx context.Context, viewer auth.Viewer) (device.Device, error) {
	if !viewer.SignedIn() {
		return device.Device{}, nil
	}
	session, err := s.liveSession(ctx, viewer.SessionID)
	if session == nil {
		return device.Device{}, err
	}
	return session.Device, nil
}

// Sweep forgets the login sessions that have expired.
func (s *Service) Sweep(ctx context.Context) error {
	return s.deps.Sessions.DeleteExpired(ctx, s.deps.Now())
}

func (s *Service) liveSession(ctx context.Context, sessionID id.ID) (*Session, error) {
	session, err := s.deps.Sessions.Session(ctx, sessionID)
	if session == nil || !s.deps.Now().Before(session.Refresh.ExpiresAt) {
		return nil, err
	}
	return session, nil
}
