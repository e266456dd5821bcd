package users

import (
	"cmp"
	"context"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

// SignOut ends the viewer's login session.
func (s *Service) SignOut(ctx context.Context, viewer auth.Viewer) error {
	if err := requireSession(viewer); err != nil {
		return err
	}
	return s.EndSession(ctx, &Session{ID: viewer.SessionID, UserID: viewer.UserID})
}

// Revoke ends one of the viewer's login sessions.
func (s *Service) Revoke(ctx context.Context, viewer auth.Viewer, sessionID id.ID) error {
	if err := viewer.RequireOwner(); err != nil {
		return err
	}
	session, err := s.deps.Sessions.Session(ctx, sessionID)
	if session == nil || session.UserID != viewer.UserID {
		return cmp.Or(err, fault.In("id", fault.NotFound, "this account has no such login session"))
	}
	return s.EndSession(ctx, session)
}

// RevokeOthers ends all the viewer's login sessions but the one that asks.
func (s *Service) RevokeOthers(ctx context.Context, viewer auth.Viewer) error {
	if err := viewer.RequireOwner(); err != nil {
		return err
	}
	return s.endSessions(ctx, viewer.UserID, func(session *Session) bool { return session.ID != viewer.SessionID })
}

// EndSession ends a session with its tokens and streams. The caller has checked who is asking.
func (s *Service) EndSession(ctx context.Context, session *Session) error {
	if err := s.deps.Sessions.DeleteSession(ctx, session.ID); err != nil {
		return err
	}
	return s.recheckStreams(ctx, session.UserID)
}

func (s *Service) endSessions(ctx context.Context, user id.ID, chosen func(*Session) bool) error {
	for query := (page.Query{Owner: user, Limit: page.MaxSize}); ; {
		sessions, err := s.deps.Sessions.SessionsOf(ctx, query)
		if len(sessions) == 0 {
			return err
		}
		for _, session := range sessions {
			if query.After = string(session.ID); !chosen(&session) {
				continue
			}
			if err := s.EndSession(ctx, &session); err != nil {
				return err
			}
		}
	}
}

// Sweep forgets the login sessions that have expired.
func (s *Service) Sweep(ctx context.Context) error {
	return s.deps.Sessions.DeleteExpired(ctx, s.deps.Now())
}
