// Package outsidetest owns an issuer on loopback, for tests of its tokens.
package outsidetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"tidings/internal/contract"
)

// Audience is that of an Issuer's tokens.
const Audience = "the-site"

// Claims are those of a token.
type Claims = map[string]any

// Issuer serves discovery and one key.
type Issuer struct {
	URL   string
	Down  atomic.Bool
	Calls atomic.Int64

	t   testing.TB
	key atomic.Pointer[jose.JSONWebKey]
}

// Start returns an Issuer that stops with the test.
func Start(t testing.TB) *Issuer {
	i := &Issuer{t: t}
	i.Rotate()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch i.Calls.Add(1); {
		case i.Down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/.well-known/openid-configuration":
			_ = json.NewEncoder(w).Encode(Claims{"issuer": i.URL, "jwks_uri": i.URL + "/keys"})
		default:
			_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{i.key.Load().Public()}})
		}
	}))
	t.Cleanup(server.Close)
	i.URL = server.URL
	return i
}

// Rotate replaces the key.
func (i *Issuer) Rotate() {
	private := contract.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(i.t)
	i.key.Store(&jose.JSONWebKey{Key: private, KeyID: rand.Text(), Algorithm: string(jose.ES256), Use: "sig"})
}

// Token returns a subject's token, which lasts an hour unless the claims say otherwise.
func (i *Issuer) Token(subject string, claims Claims) string {
	signer := contract.Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: i.key.Load()}, nil))(i.t)
	usual := Claims{"iss": i.URL, "sub": subject, "aud": Audience, "iat": time.Now().Unix(), "exp": time.Now().Add(time.Hour).Unix()}
	return contract.Must(jwt.Signed(signer).Claims(usual).Claims(claims).Serialize())(i.t)
}
