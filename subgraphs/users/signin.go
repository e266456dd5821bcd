package users

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

const (
	// sessionLifetime is how long a refresh token lasts unused.
	sessionLifetime = 90 * 24 * time.Hour
	// retryWindow is how long a traded refresh token works again, for a client that lost the answer.
	retryWindow = time.Minute
)

// Grant is the tokens of a login session.
type Grant struct {
	AccessToken  string
	RefreshToken string
	ExpiresAt    time.Time
	User         *User
}

// SignIn starts a login session.
func (s *Service) SignIn(ctx context.Context, login, password string) (*Grant, error) {
	credentials, err := s.deps.Store.Credentials(ctx, text.HandleKey(login))
	if err != nil {
		return nil, err
	}
	right, err := s.passwords.matches(ctx, password, credentials.PasswordHash)
	if err != nil {
		return nil, err
	}
	if !right {
		return nil, fault.New(fault.Unauthenticated, "the login or the password is wrong")
	}
	return s.startSession(ctx, credentials.UserID)
}

func (s *Service) startSession(ctx context.Context, user id.ID) (*Grant, error) {
	session := Session{ID: s.deps.IDs.New(id.Session), UserID: user}
	token, refresh := s.newRefresh(session.ID)
	session.Refresh = refresh
	if err := s.deps.Sessions.CreateSession(ctx, session); err != nil {
		return nil, err
	}
	return s.grant(ctx, session, token)
}

// Refresh trades a refresh token for new tokens.
func (s *Service) Refresh(ctx context.Context, token string) (*Grant, error) {
	ctx = cache.Bypass(ctx) // Another process may have rotated the token a moment ago.
	token = strings.TrimSpace(token)
	sessionID, _, _ := strings.Cut(token, ".")
	refused := fault.In("refreshToken", fault.Unauthenticated, "the refresh token is not valid: sign in again")
	for {
		session, err := s.liveSession(ctx, id.ID(sessionID))
		if err != nil {
			return nil, err
		}
		if session == nil {
			return nil, refused
		}
		current := session.Refresh
		nextToken, next := s.newRefresh(session.ID)
		switch next.PreviousHash = hashToken(token); {
		case next.PreviousHash == current.Hash:
		case next.PreviousHash != current.PreviousHash:
			return nil, refused
		case s.deps.Now().Sub(current.RotatedAt) <= retryWindow:
			next.RotatedAt = current.RotatedAt // Retrying does not stretch the window.
		default:
			// Two parties hold this session's tokens, and there is no telling which is its owner.
			return nil, cmp.Or(s.endSession(ctx, session.ID), refused)
		}
		rotated, err := s.deps.Sessions.Rotate(ctx, session.ID, current.Hash, next)
		if err != nil {
			return nil, err
		}
		if rotated {
			return s.grant(ctx, *session, nextToken)
		}
	}
}

// newRefresh returns a refresh token, and what is stored of it.
func (s *Service) newRefresh(session id.ID) (string, Refresh) {
	token, now := string(session)+"."+rand.Text(), s.deps.Now()
	return token, Refresh{Hash: hashToken(token), RotatedAt: now, ExpiresAt: now.Add(sessionLifetime)}
}

func hashToken(token string) string {
	digest := sha256.Sum256([]byte(token))
	return hex.EncodeToString(digest[:])
}

func (s *Service) grant(ctx context.Context, session Session, refreshToken string) (*Grant, error) {
	user, err := s.own(ctx, session.UserID)
	if err != nil {
		return nil, err
	}
	accessToken, expiry, err := s.deps.Tokens.Issue(auth.Viewer{UserID: session.UserID, SessionID: session.ID})
	return &Grant{AccessToken: accessToken, RefreshToken: refreshToken, ExpiresAt: expiry, User: user}, err
}
