package partners

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Credentials are what a partner trades for an access token.
type Credentials struct {
	ClientID     id.ID  `json:"clientId"`
	ClientSecret string `json:"clientSecret,omitempty"` // A public app has none.
}

func hash(text string) string {
	digest := sha256.Sum256([]byte(text))
	return hex.EncodeToString(digest[:])
}

// addSecret makes a secret that is too long to guess, so a quick hash is enough to keep it.
func (s *Service) addSecret(partner *Partner) Credentials {
	secret := rand.Text() + rand.Text()
	partner.Secrets = slices.Insert(slices.Clone(partner.Secrets), 0, Secret{ID: s.deps.IDs.New(id.Secret), Hash: hash(secret)})
	if partner.App.Public {
		return Credentials{ClientID: partner.ID}
	}
	return Credentials{ClientID: partner.ID, ClientSecret: secret}
}

// Rotate gives a partner a new secret. The one that it replaces, and the tokens got with it, work for
// the grace period. Any older one ends now.
func (s *Service) Rotate(ctx context.Context, name string, grace time.Duration) (credentials Credentials, err error) {
	if grace < 0 {
		return credentials, fault.Invalid("grace", "the grace period cannot be negative")
	}
	err = s.changeLive(ctx, name, func(change *Change) error {
		partner, old := &change.Partner, change.Partner.Secrets[0]
		if partner.App.Public {
			return fault.New(fault.Conflict, "%s is a public app, and has no secret", partner.Name)
		}
		if partner.Secrets = nil; grace > 0 {
			old.ExpiresAt = s.deps.Now().Add(grace).UTC().Truncate(time.Millisecond)
			partner.Secrets = []Secret{old}
		}
		credentials = s.addSecret(partner)
		return nil
	})
	return credentials, err
}

// secret returns the first of the partner's working secrets that matches.
func (s *Service) secret(partner *Partner, matches func(Secret) bool) (Secret, bool) {
	for _, secret := range partner.Secrets {
		if matches(secret) && (secret.ExpiresAt.IsZero() || s.deps.Now().Before(secret.ExpiresAt)) {
			return secret, true
		}
	}
	return Secret{}, false
}

// Caller is a partner that has shown its credentials.
type Caller struct {
	Partner
	secret id.ID
}

// Viewer returns the partner as it acts for itself, with all the scopes that it can use alone.
func (c Caller) Viewer() auth.Viewer {
	return auth.Viewer{ClientID: c.ID, SessionID: c.secret, Scope: c.Scope().Within(auth.PartnerScopes)}
}

// Verify returns the partner that the credentials prove. A public app's are only its id.
func (s *Service) Verify(ctx context.Context, credentials Credentials) (Caller, error) {
	partner, err := s.Client(cache.Bypass(ctx), credentials.ClientID)
	if err != nil {
		return Caller{}, err
	}
	if given := strings.TrimSpace(credentials.ClientSecret); partner != nil {
		secret, right := s.secret(partner, func(secret Secret) bool {
			return subtle.ConstantTimeCompare([]byte(secret.Hash), []byte(hash(given))) == 1
		})
		if right || partner.App.Public && given == "" {
			return Caller{*partner, secret.ID}, nil
		}
	}
	return Caller{}, fault.New(fault.Unauthenticated, "the client id or the secret is wrong, or has been revoked")
}
