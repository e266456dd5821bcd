package users

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
)

const (
	// sessionLifetime is how long a refresh token lasts unused.
	sessionLifetime = 90 * 24 * time.Hour
	// retryWindow is how long a traded refresh token works again, for a client that lost the answer.
	retryWindow = time.Minute
)

// Refresh trades a refresh token for new tokens. The client is the OAuth client that asks, if one does.
func (s *Service) Refresh(ctx context.Context, token string, client id.ID) (*Grant, error) {
	ctx = cache.Bypass(ctx) // Another process may have rotated the token a moment ago.
	token = strings.TrimSpace(token)
	refused := fault.In("refreshToken", fault.Unauthenticated, "the refresh token is not valid: sign in again")
	for {
		session, err := s.SessionOf(ctx, token)
		if session == nil || session.ClientID != client {
			return nil, cmp.Or(err, refused)
		}
		current := session.Refresh
		// A token has one successor, so a retry gets what the lost answer held, whichever arrives.
		nextToken, next := s.newRefresh(session.ID, s.deps.Keys.Refresh.Sign("successor", token))
		switch next.PreviousHash = hashToken(token); {
		case next.PreviousHash == current.Hash:
		case next.PreviousHash == current.PreviousHash && s.deps.Now().Sub(current.RotatedAt) <= retryWindow:
			next.RotatedAt = current.RotatedAt // Retrying does not stretch the window.
		default:
			// Two parties hold this session's tokens, and there is no telling which is its owner.
			return nil, cmp.Or(s.EndSession(ctx, session), refused)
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

// SessionOf returns the live session that a refresh token belongs to or once did, or nil.
func (s *Service) SessionOf(ctx context.Context, token string) (*Session, error) {
	parts := strings.Split(token, ".")
	session, err := s.liveSession(ctx, id.ID(parts[0]))
	if session == nil {
		return nil, err
	}
	// The signature tells a token of long ago from one that was made up to end the session.
	signed := len(parts) == 3 && s.deps.Keys.Refresh.Signed(parts[2], parts[0], parts[1])
	if hash := hashToken(token); !signed && hash != session.Refresh.Hash && hash != session.Refresh.PreviousHash {
		return nil, nil
	}
	return session, nil
}

// newRefresh returns a refresh token, and what is stored of it.
func (s *Service) newRefresh(session id.ID, secret string) (string, Refresh) {
	token, now := string(session)+"."+secret+"."+s.deps.Keys.Refresh.Sign(string(session), secret), s.deps.Now()
	return token, Refresh{Hash: hashToken(token), RotatedAt: now, ExpiresAt: now.Add(sessionLifetime)}
}

func hashToken(token string) string {
	digest := sha256.Sum256([]byte(token))
	return hex.EncodeToString(digest[:])
}
