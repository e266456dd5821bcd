// Package vault owns the encryption of single stored values, and the keyed digests that stand in
// for them in indexes.
package vault

import (
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/chacha20poly1305"

	"tidings/internal/secrets"
)

// Vault seals values with XChaCha20-Poly1305. A sealed value is "sealed:1:KEY:" and then base64.
type Vault struct {
	keys []key
	now  func() time.Time
}

type key struct {
	id     int
	prefix string
	from   time.Time
	aead   cipher.AEAD
}

// New returns the Vault of some data keys, given oldest first.
func New(keys []secrets.DataKey, now func() time.Time) *Vault {
	v := &Vault{now: now}
	for _, k := range keys {
		aead, err := chacha20poly1305.NewX(k.Secret)
		if err != nil {
			panic(err) // The length was checked as the file was read.
		}
		v.keys = append(v.keys, key{k.ID, fmt.Sprintf("sealed:1:%d:", k.ID), k.From, aead})
	}
	return v
}

func (v *Vault) current() key {
	current := v.keys[0]
	for _, k := range v.keys {
		if !v.now().Before(k.from) {
			current = k
		}
	}
	return current
}

// KeyID names the key that seals now.
func (v *Vault) KeyID() int { return v.current().id }

// Prefix is how the values that are sealed now begin.
func (v *Vault) Prefix() string { return v.current().prefix }

// Seal encrypts a value. It opens only under the same label, so it cannot be moved to another record.
func (v *Vault) Seal(label, value string) string {
	k, nonce := v.current(), make([]byte, chacha20poly1305.NonceSizeX)
	_, _ = rand.Read(nonce) // It never fails.
	return k.prefix + base64.RawURLEncoding.EncodeToString(k.aead.Seal(nonce, nonce, []byte(value), []byte(label)))
}

// Open decrypts a value.
func (v *Vault) Open(label, sealed string) (string, error) {
	for _, k := range v.keys {
		encoded, ours := strings.CutPrefix(sealed, k.prefix)
		box, err := base64.RawURLEncoding.DecodeString(encoded)
		if !ours || err != nil || len(box) < chacha20poly1305.NonceSizeX {
			continue
		}
		if value, err := k.aead.Open(nil, box[:chacha20poly1305.NonceSizeX], box[chacha20poly1305.NonceSizeX:], []byte(label)); err == nil {
			return string(value), nil
		}
	}
	return "", errors.New("a stored value is damaged, or was encrypted with a key that is not in this process's secrets file")
}

// Signer makes keyed digests.
type Signer []byte

// Sign returns 32 characters that only a holder of the key can work out from the parts.
func (s Signer) Sign(parts ...string) string {
	mac := hmac.New(sha256.New, s)
	for _, part := range parts {
		_, _ = fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:24])
}

// Signed reports, in constant time, whether the signature is that of the parts.
func (s Signer) Signed(signature string, parts ...string) bool {
	return hmac.Equal([]byte(signature), []byte(s.Sign(parts...)))
}
