package users

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/page"
	"tidings/internal/text"
)

const (
	maxSessionName = 200
	maxResumeBytes = 4 << 10
)

// Session is one sign-in on one device.
type Session struct {
	ID     id.ID
	UserID id.ID
	Epoch  int64 // The account's, when it began.
	Name   string
	// ClientID is the OAuth client that the session was granted to, if it was.
	ClientID id.ID
	Scope    auth.Scope
	Device   device.Device
	Resume   string // Whatever its client wants to find again.
	Refresh  Refresh
	// Key is that of the sign-in. With one that the account has a session for, creating another
	// gives an idempotency.RepeatError. Stores do not read it back.
	Key idempotency.Key `json:"-"`
}

// Refresh is the state of a session's refresh token. Its times are kept to the millisecond.
type Refresh struct {
	Hash         string
	PreviousHash string    // Of the token that was traded for this one.
	RotatedAt    time.Time // When that token was first traded.
	ExpiresAt    time.Time
}

func (s *Session) heldBy(user *User) bool { return user.Standing == Active && user.Epoch == s.Epoch }

func (s *Service) liveSession(ctx context.Context, sessionID id.ID) (*Session, error) {
	session, err := s.deps.Sessions.Session(ctx, sessionID)
	if session == nil || !s.deps.Now().Before(session.Refresh.ExpiresAt) {
		return nil, err
	}
	return session, nil
}

// CurrentSession returns the viewer's login session, or nil if they have none.
func (s *Service) CurrentSession(ctx context.Context, viewer auth.Viewer) (*Session, error) {
	if !viewer.SignedIn() || viewer.SessionID == "" {
		return nil, nil
	}
	return s.liveSession(ctx, viewer.SessionID)
}

// Sessions returns a page of the viewer's live sessions, newest first.
func (s *Service) Sessions(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Session], error) {
	if err := viewer.RequireOwner(); err != nil {
		return page.Page[*Session]{}, err
	}
	user, err := s.own(ctx, viewer.UserID)
	if err != nil {
		return page.Page[*Session]{}, err
	}
	live := map[id.ID]*Session{}
	read := func(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
		sessions, err := s.deps.Sessions.SessionsOf(ctx, queries[0])
		entries := make([]page.Entry, len(sessions))
		for i, session := range sessions {
			entries[i] = page.Entry{Position: string(session.ID), ID: session.ID}
			if session.heldBy(user) && s.deps.Now().Before(session.Refresh.ExpiresAt) {
				live[session.ID] = &session
			}
		}
		return [][]page.Entry{entries}, err
	}
	return page.Fill(ctx, user.ID, request, read, page.ByID(func(context.Context, []id.ID) (map[id.ID]*Session, error) { return live, nil }))
}

// SetDevice replaces what the viewer's login session knows of its device.
func (s *Service) SetDevice(ctx context.Context, viewer auth.Viewer, d device.Device) error {
	if err := cmp.Or(requireSession(viewer), d.Validate()); err != nil {
		return err
	}
	return s.deps.Sessions.SetDevice(ctx, viewer.SessionID, d)
}

// Device returns what the viewer's login session knows of its device.
func (s *Service) Device(ctx context.Context, viewer auth.Viewer) (device.Device, error) {
	session, err := s.CurrentSession(ctx, viewer)
	return cmp.Or(session, new(Session)).Device, err
}

// SetResume replaces what the viewer's client has left with its login session.
func (s *Service) SetResume(ctx context.Context, viewer auth.Viewer, state string) error {
	if err := cmp.Or(requireSession(viewer), text.Limit{Characters: maxResumeBytes, Bytes: maxResumeBytes}.Check("state", state)); err != nil {
		return err
	}
	return s.deps.Sessions.SetResume(ctx, viewer.SessionID, state)
}

func requireSession(viewer auth.Viewer) error {
	if viewer.SignedIn() && viewer.SessionID == "" {
		return fault.New(fault.Forbidden, "a token from an outside issuer has no login session here")
	}
	return viewer.Require()
}
