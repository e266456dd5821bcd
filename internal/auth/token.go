package auth

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/maypok86/otter/v2"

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
	// verified spares a token's later requests its signature, which takes as long as several bare requests.
	verified *otter.Cache[[sha256.Size]byte, verdict]
}

// rememberedTokens is how many verified tokens a process keeps, in about 25 MB.
const rememberedTokens = 100_000

type verdict struct {
	viewer Viewer
	expiry time.Time
}

// NewTokens returns Tokens whose signing key comes from a 32-byte secret.
func NewTokens(secret []byte, lifetime time.Duration, now func() time.Time) *Tokens {
	key := ed25519.NewKeyFromSeed(secret)
	digest := sha256.Sum256(key.Public().(ed25519.PublicKey))
	return &Tokens{
		key: key, keyID: base64.RawURLEncoding.EncodeToString(digest[:6]), lifetime: lifetime, now: now,
		verified: otter.Must(&otter.Options[[sha256.Size]byte, verdict]{
			MaximumSize: rememberedTokens, ExpiryCalculator: otter.ExpiryWriting[[sha256.Size]byte, verdict](lifetime),
		}),
	}
}

// Lifetime returns how long a token lasts.
func (t *Tokens) Lifetime() time.Duration { return t.lifetime }

// PublicKey returns the key that verifies the tokens, and its id.
func (t *Tokens) PublicKey() (key ed25519.PublicKey, keyID string) {
	return t.key.Public().(ed25519.PublicKey), t.keyID
}

type claims struct {
	jwt.RegisteredClaims
	SessionID id.ID `json:"sid"`
	ClientID  id.ID `json:"client_id,omitempty"`
	Scope     Scope `json:"scope,omitempty"`
}

// viewer follows RFC 9068, by which a client that acts for itself is its token's subject.
func (c claims) viewer() Viewer {
	viewer := Viewer{SessionID: c.SessionID, ClientID: c.ClientID, Scope: c.Scope}
	if subject := id.ID(c.Subject); subject != c.ClientID {
		viewer.UserID = subject
	}
	return viewer
}

// Issue returns an access token for the viewer, and when it expires.
func (t *Tokens) Issue(viewer Viewer) (string, time.Time, error) {
	return t.sign(viewer, jwt.RegisteredClaims{})
}

// IssueAs is Issue for an OAuth client. Its token has every claim that RFC 9068 asks for.
func (t *Tokens) IssueAs(issuer string, viewer Viewer) (string, time.Time, error) {
	return t.sign(viewer, jwt.RegisteredClaims{
		Issuer: issuer, Audience: jwt.ClaimStrings{issuer}, IssuedAt: jwt.NewNumericDate(t.now()), ID: rand.Text(),
	})
}

func (t *Tokens) sign(viewer Viewer, registered jwt.RegisteredClaims) (string, time.Time, error) {
	registered.Subject, registered.ExpiresAt = string(cmp.Or(viewer.UserID, viewer.ClientID)), jwt.NewNumericDate(t.now().Add(t.lifetime))
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims{registered, viewer.SessionID, viewer.ClientID, viewer.Scope})
	token.Header["typ"], token.Header["kid"] = tokenType, t.keyID
	signed, err := token.SignedString(t.key)
	return signed, registered.ExpiresAt.Time, err
}

// Verify returns the viewer that a token was issued to, and when it expires. It does not know
// whether the login session has ended since.
func (t *Tokens) Verify(signed string) (Viewer, time.Time, error) {
	digest := sha256.Sum256([]byte(signed))
	if known, ok := t.verified.GetIfPresent(digest); ok && t.now().Before(known.expiry) {
		return known.viewer, known.expiry, nil
	}
	viewer, expiry, err := t.verify(signed)
	if err == nil {
		t.verified.Set(digest, verdict{viewer, expiry})
	}
	return viewer, expiry, err
}

func (t *Tokens) verify(signed string) (Viewer, time.Time, error) {
	var c claims
	token, err := jwt.ParseWithClaims(signed, &c, func(*jwt.Token) (any, error) { return t.key.Public(), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodEdDSA.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(t.now))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired) && c.ClientID != "":
		return Viewer{}, time.Time{}, fault.New(fault.Unauthenticated, "the access token has expired: get another from the token endpoint")
	case errors.Is(err, jwt.ErrTokenExpired):
		return Viewer{}, time.Time{}, fault.New(fault.Unauthenticated, "the access token has expired: call refreshSession without it")
	case err != nil || token.Header["typ"] != tokenType:
		return Viewer{}, time.Time{}, fault.New(fault.Unauthenticated, "the access token is not valid")
	}
	return c.viewer(), c.ExpiresAt.Time, nil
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
