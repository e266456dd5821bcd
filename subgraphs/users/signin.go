package users

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/text"
)

// Grant is the tokens of a login session. It has none while a code is owed. An app's has no access
// token, since the provider chooses that one's scopes.
type Grant struct {
	AccessToken  string
	RefreshToken string
	ExpiresAt    time.Time
	User         *User
	Session      Session
	CodeOwed     bool
}

// SignIn starts a login session with the Name and Key of the one given. Without a name it takes the client's own.
func (s *Service) SignIn(ctx context.Context, login string, proof Proof, session Session) (*Grant, error) {
	proven, err := s.Prove(ctx, login, proof)
	if errors.Is(err, ErrCodeOwed) {
		return &Grant{CodeOwed: true}, nil
	}
	if err != nil {
		return nil, err
	}
	return s.StartSession(ctx, proven, Session{Name: session.Name, Key: session.Key}, time.Time{})
}

// StartSession completes a session and stores it. One that is given an expiry gets no refresh token.
func (s *Service) StartSession(ctx context.Context, proven Proven, session Session, expiry time.Time) (*Grant, error) {
	session.ID, session.UserID, session.Epoch = s.deps.IDs.New(id.Session), proven.UserID, proven.Epoch
	session.Name = text.Label(cmp.Or(session.Name, auth.OriginFrom(ctx).Agent), maxSessionName)
	secret := rand.Text()
	if session.Key != "" {
		secret = s.Derive(session.ID, session.Key)
	}
	token, refresh := s.newRefresh(session.ID, secret)
	if !expiry.IsZero() {
		token, refresh.ExpiresAt = "", expiry
	}
	session.Refresh = refresh
	err := s.deps.Sessions.CreateSession(ctx, session)
	if repeat, ok := errors.AsType[idempotency.RepeatError](err); ok {
		return s.grantAgain(ctx, proven, repeat.First, session.Key)
	}
	if err != nil {
		return nil, err
	}
	return s.grant(ctx, session, token)
}

func (s *Service) grant(ctx context.Context, session Session, refreshToken string) (*Grant, error) {
	user, err := s.own(ctx, session.UserID)
	if err != nil {
		return nil, err
	}
	if !session.heldBy(user) {
		return nil, errSessionEnded()
	}
	viewer := auth.Viewer{UserID: session.UserID, SessionID: session.ID, ClientID: session.ClientID, Scope: session.Scope}
	user.Shown = extent(viewer, user.ID)
	grant := &Grant{RefreshToken: refreshToken, User: user, Session: session}
	if session.ClientID == "" {
		grant.AccessToken, grant.ExpiresAt, err = s.deps.Tokens.Issue(viewer)
	}
	return grant, err
}
