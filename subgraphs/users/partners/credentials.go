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
	ClientSecret string `json:"clientSecret"`
}

func hash(text string) string {
	digest := sha256.Sum256([]byte(text))
	return hex.EncodeToString(digest[:])
}

// addSecret makes a secret that is too long to guess, so a quick hash is enough to keep it.
func (s *Service) addSecret(partner *Partner) Credentials {
	secret := rand.Text() + rand.Text()
	partner.Secrets = slices.Insert(partner.Secrets, 0, Secret{ID: s.deps.IDs.New(id.Secret), Hash: hash(secret)})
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
		if partner.Secrets = nil; grace > 0 {
			old.ExpiresAt = s.deps.Now().Add(grace).UTC().Truncate(time.Millisecond)
			partner.Secrets = []Secret{old}
		}
		credentials = s.addSecret(partner)
		return nil
	})
	return credentials, err
}

// secret returns a partner, and the first of its working secrets that matches. The partner is nil if none does.
func (s *Service) secret(ctx context.Context, client id.ID, matches func(Secret) bool) (*Partner, Secret, error) {
	partner, err := s.deps.Store.Partner(ctx, client)
	if partner == nil {
		return nil, Secret{}, err
	}
	for _, secret := range partner.Secrets {
		if matches(secret) && (secret.ExpiresAt.IsZero() || s.deps.Now().Before(secret.ExpiresAt)) {
			return partner, secret, nil
		}
	}
	return nil, Secret{}, nil
}

// Verify returns the viewer that the credentials prove, with all of the partner's scopes.
func (s *Service) Verify(ctx context.Context, credentials Credentials) (auth.Viewer, error) {
	client, given := id.ID(strings.TrimSpace(string(credentials.ClientID))), hash(strings.TrimSpace(credentials.ClientSecret))
	partner, secret, err := s.secret(cache.Bypass(ctx), client, func(secret Secret) bool {
		return subtle.ConstantTimeCompare([]byte(secret.Hash), []byte(given)) == 1
	})
	switch {
	case err != nil:
		return auth.Viewer{}, err
	case partner == nil:
		return auth.Viewer{}, fault.New(fault.Unauthenticated, "the client id or the secret is wrong, or has been revoked")
	}
	return auth.Viewer{ClientID: partner.ID, SessionID: secret.ID, Scope: auth.Scope(strings.Join(partner.Scopes, " "))}, nil
}

// admitted returns the partner behind a token, and the secret that got the token, if that still works.
func (s *Service) admitted(ctx context.Context, viewer auth.Viewer) (*Partner, Secret, error) {
	partner, secret, err := s.secret(ctx, viewer.ClientID, func(secret Secret) bool { return secret.ID == viewer.SessionID })
	if partner == nil && err == nil {
		err = fault.New(fault.Unauthenticated, "the credentials behind this access token have been revoked or replaced")
	}
	return partner, secret, err
}

// Admit refuses the viewer of an access token whose secret no longer works.
func (s *Service) Admit(ctx context.Context, viewer auth.Viewer) error {
	_, _, err := s.admitted(ctx, viewer)
	return err
}

// WhileAdmitted returns a context that ends, with the reason as its cause, when the viewer's token
// expires or its secret stops working.
func (s *Service) WhileAdmitted(ctx context.Context, viewer auth.Viewer, expiry time.Time) context.Context {
	return auth.While(ctx, s.deps.Bus, topic(viewer.ClientID), func() (time.Duration, error) {
		_, secret, err := s.admitted(ctx, viewer)
		if !secret.ExpiresAt.IsZero() && secret.ExpiresAt.Before(expiry) {
			expiry = secret.ExpiresAt
		}
		return expiry.Sub(s.deps.Now()), err
	})
}

func topic(partner id.ID) string { return "partner/" + string(partner) }
