package backup

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tidings/internal/secrets"
	"tidings/internal/vault"
)

// Fingerprints tell one site's secrets from another's, and reveal nothing of them.
type Fingerprints struct {
	Root     string         `json:"root"`
	DataKeys map[int]string `json:"dataKeys"`
}

// Fingerprint returns those of some secrets.
func Fingerprint(s secrets.Secrets) Fingerprints {
	const purpose = "backup fingerprint"
	f := Fingerprints{Root: vault.Signer(s.Root).Sign(purpose), DataKeys: map[int]string{}}
	for _, key := range s.DataKeys() {
		f.DataKeys[key.ID] = vault.Signer(key.Secret).Sign(purpose)
	}
	return f
}

// Needs explains why an archive's tokens and sealed values would not work with some secrets, or returns nil.
// It asks only for the data keys that seal something, so those that were retired since may be missing.
func (a *Archive) Needs(s secrets.Secrets) error {
	given := Fingerprint(s)
	if given.Root != a.Secrets.Root {
		return errors.New("they are another site's")
	}
	for key := range a.dataKeys {
		if given.DataKeys[key] != a.Secrets.DataKeys[key] {
			return fmt.Errorf("they lack its data key %d", key)
		}
	}
	return nil
}

// noteSealed records which data key a value names, if it is sealed.
func (a *Archive) noteSealed(value string) {
	if parts := strings.SplitN(value, ":", 4); len(parts) == 4 && parts[0] == "sealed" {
		if key, err := strconv.Atoi(parts[2]); err == nil {
			a.dataKeys[key] = true
		}
	}
}
