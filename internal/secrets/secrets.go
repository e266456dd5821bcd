// Package secrets owns the one file of a site's secrets, and the keys that derive from it.
package secrets

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"time"
)

const keyBytes = 32

// Purpose tells keys apart. Its text goes into the key, so it must never change.
type Purpose string

// The purposes.
const (
	AccessTokens  Purpose = "access tokens"
	MediaURLs     Purpose = "media urls"
	DemoPassword  Purpose = "demo password"
	RefreshTokens Purpose = "refresh tokens"
	MailedLinks   Purpose = "mailed links"
	LookUpIndex   Purpose = "look-up index"
	OAuthState    Purpose = "oauth state"
	SigningKeys   Purpose = "signing keys"
	ExportURLs    Purpose = "export urls"
	WebPush       Purpose = "web push"
	Cursors       Purpose = "cursors"
	Pseudonyms    Purpose = "analytics pseudonyms"
	firstDataKey  Purpose = "data key 0"
)

// Secrets is the content of the secrets file.
type Secrets struct {
	Format int    `json:"format"`
	Root   []byte `json:"root"`
	// Rotated are the keys that encrypt stored values, oldest first. Until the first rotation there
	// are none, and one derives from Root.
	Rotated []DataKey `json:"dataKeys,omitempty"`
}

// DataKey encrypts stored values. It decrypts from the moment that a process knows of it, and
// encrypts only from From, by when every process should.
type DataKey struct {
	ID     int       `json:"id"`
	Secret []byte    `json:"secret"`
	From   time.Time `json:"from"`
}

// New returns fresh secrets.
func New() Secrets { return Secrets{Format: firstFormat, Root: random()} }

func random() []byte {
	secret := make([]byte, keyBytes)
	_, _ = rand.Read(secret) // It never fails.
	return secret
}

// Key returns the 32-byte key for a purpose.
func (s Secrets) Key(purpose Purpose) []byte {
	key, err := hkdf.Expand(sha256.New, s.Root, string(purpose), keyBytes)
	if err != nil {
		panic(err) // Only a longer key could fail.
	}
	return key
}

// DataKeys returns at least one key, oldest first.
func (s Secrets) DataKeys() []DataKey {
	if len(s.Rotated) == 0 {
		return []DataKey{{Secret: s.Key(firstDataKey)}}
	}
	return s.Rotated
}

// Rotate returns the secrets with one more data key.
func (s Secrets) Rotate(from time.Time) Secrets {
	keys := s.DataKeys()
	s.Format, s.Rotated = rotatedFormat, slices.Concat(keys, []DataKey{{keys[len(keys)-1].ID + 1, random(), from.UTC()}})
	return s
}

// Retire returns the secrets with only their newest data key.
func (s Secrets) Retire() Secrets {
	s.Rotated = s.Rotated[max(0, len(s.Rotated)-1):]
	return s
}
