package oauth

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/oidc"

	"tidings/internal/fault"
)

const (
	keyBits = 2048
	// keyOverlap is how long a key is published once it has stopped signing. It outlasts an ID token.
	keyOverlap = time.Hour
)

func keyLabel(number int) string { return fmt.Sprint("ID token key ", number) }

// RotateKeys adds a key for ID tokens, which is published now and signs after the delay. With
// revoke, it signs now and the others are withdrawn. It returns when the key starts to sign.
func (s *Service) RotateKeys(ctx context.Context, delay time.Duration, revoke bool) (time.Time, error) {
	if delay < 0 {
		return time.Time{}, fault.Invalid("after", "the delay cannot be negative")
	}
	for {
		keys, err := s.deps.Store.Keys(ctx)
		if err != nil {
			return time.Time{}, err
		}
		number, from := 1, s.deps.Now()
		if len(keys) > 0 {
			if number += keys[len(keys)-1].Number; !revoke {
				from = from.Add(delay)
			}
		}
		switch added, err := s.addKey(ctx, number, from); {
		case err != nil || added && !revoke:
			return from, err
		case added:
			return from, s.deps.Store.DeleteKeys(ctx, number)
		}
	}
}

func (s *Service) addKey(ctx context.Context, number int, from time.Time) (bool, error) {
	private, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return false, err
	}
	return s.deps.Store.AddKey(ctx, Key{number, from, s.deps.Keys.Seal(keyLabel(number), string(x509.MarshalPKCS1PrivateKey(private)))})
}

// keys reads the store each time, so every gateway follows a rotation at once. It makes the first key.
func (s *Service) keys(ctx context.Context) ([]Key, error) {
	if keys, err := s.deps.Store.Keys(ctx); len(keys) > 0 || err != nil {
		return keys, err
	}
	s.firstKey.Lock()
	defer s.firstKey.Unlock()
	if keys, err := s.deps.Store.Keys(ctx); len(keys) > 0 || err != nil {
		return keys, err
	}
	if _, err := s.addKey(ctx, 1, s.deps.Now()); err != nil {
		return nil, err
	}
	return s.deps.Store.Keys(ctx)
}

// signerAt returns the index of the key that signs at a time.
func signerAt(keys []Key, at time.Time) (signer int) {
	for i, key := range keys {
		if !at.Before(key.From) {
			signer = i
		}
	}
	return signer
}

func (s *Service) published(keys []Key) []Key {
	return keys[signerAt(keys, s.deps.Now().Add(-keyOverlap)):]
}

func (s *Service) open(key Key) (jose.JSONWebKey, error) {
	der, err := s.deps.Keys.Open(keyLabel(key.Number), key.Sealed)
	if err != nil {
		return jose.JSONWebKey{}, fmt.Errorf("open a key of ID tokens, which tidings oauth rotate-keys --revoke would replace: %w", err)
	}
	private, err := x509.ParsePKCS1PrivateKey([]byte(der))
	if err != nil {
		return jose.JSONWebKey{}, err
	}
	opened := jose.JSONWebKey{Key: private, Algorithm: string(jose.RS256), Use: oidc.KeyUseSignature}
	thumbprint, err := opened.Thumbprint(crypto.SHA256)
	opened.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return opened, err
}

func (s *Service) signer(ctx context.Context) (jose.Signer, error) {
	keys, err := s.keys(ctx)
	if err != nil {
		return nil, err
	}
	key, err := s.open(keys[signerAt(keys, s.deps.Now())])
	if err != nil {
		return nil, err
	}
	return jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, new(jose.SignerOptions).WithType("JWT"))
}

// publicKeys returns the key of access tokens, and then those of ID tokens.
func (s *Service) publicKeys(ctx context.Context) (set jose.JSONWebKeySet, err error) {
	access, keyID := s.deps.Tokens.PublicKey()
	set.Keys = []jose.JSONWebKey{{Key: access, KeyID: keyID, Algorithm: string(jose.EdDSA), Use: oidc.KeyUseSignature}}
	keys, err := s.keys(ctx)
	for _, key := range s.published(keys) {
		opened, err := s.open(key)
		if err != nil {
			return set, err
		}
		set.Keys = append(set.Keys, opened.Public())
	}
	return set, err
}

func (s *Service) sweepKeys(ctx context.Context) error {
	keys, err := s.deps.Store.Keys(ctx)
	if kept := s.published(keys); len(kept) < len(keys) {
		return s.deps.Store.DeleteKeys(ctx, kept[0].Number)
	}
	return err
}
