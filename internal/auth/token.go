package auth

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"tidings/internal/fault"
	"tidings/internal/id"
)

// tokenType marks a JWT as an access token (RFC 9068), so that no other kind passes for one.
const tokenType = "at+jwt"

// Tokens issues and checks access tokens, which are JWTs signed with Ed25519.
type Tokens struct {
	key      ed25519.PrivateKey
	keyID    string
	lifetime time.Duration
	now      func() time.Time
}

// NewTokens returns Tokens whose signing key comes from a 32-byte secret.
func NewTokens(secret []byte, lifetime time.Duration, now func() time.Time) *Tokens {
	key := ed25519.NewKeyFromSeed(secret)
	digest := sha256.Sum256(key.Public().(ed25519.PublicKey))
	return &Tokens{key: key, keyID: base64.RawURLEncoding.EncodeToString(digest[:6]), lifetime: lifetime, now: now}
}

type claims struct {
	jwt.RegisteredClaims
	SessionID id.ID `json:"sid"`
}

// Issue returns an access token for the viewer, and when it expires.
func (t *Tokens) Issue(viewer Viewer) (string, time.Time, error) {
	expiry := jwt.NewNumericDate(t.now().Add(t.lifetime))
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: string(viewer.UserID), ExpiresAt: expiry},
		SessionID:        viewer.SessionID,
	})
	token.Header["typ"], token.Header["kid"] = tokenType, t.keyID
	signed, err := token.SignedString(t.key)
	return signed, expiry.Time, err
}

// Verify returns the viewer that a token was issued to, and when it expires. It does not know
// whether the login session has ended since.
func (t *Tokens) Verify(signed string) (Viewer, time.Time, error) {
	var c claims
	token, err := jwt.ParseWithClaims(signed, &c, func(*jwt.Token) (any, error) { return t.key.Public(), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodEdDSA.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(t.now))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return Viewer{}, time.Time{}, fault.New(fault.Unauthenticated, "the access token has expired: call refreshSession without it")
	case err != nil || token.Header["typ"] != tokenType:
		return Viewer{}, time.Time{}, fault.New(fault.Unauthenticated, "the access token is not valid")
	}
	return Viewer{UserID: id.ID(c.Subject), SessionID: c.SessionID}, c.ExpiresAt.Time, nil
}

// Bearer returns the token in an Authorization header, or "" if there is no such header.
func Bearer(h http.Header) (string, error) {
	switch words := strings.Fields(h.Get("Authorization")); {
	case len(words) == 0:
		return "", nil
	case len(words) == 2 && strings.EqualFold(words[0], "Bearer"):
		return words[1], nil
	default:
		return "", fault.New(fault.Unauthenticated, "the Authorization header must be the word Bearer, a space and an access token")
	}
}
