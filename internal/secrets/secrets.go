// Package secrets owns the one secret of a site, and the keys that derive from it.
package secrets

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	format   = 1
	keyBytes = 32
)

// Purpose tells keys apart. Its text goes into the key, so it must never change.
type Purpose string

// The purposes.
const (
	AccessTokens Purpose = "access tokens"
	MediaURLs    Purpose = "media urls"
	DemoPassword Purpose = "demo password"
)

// Secrets is the content of the secrets file.
type Secrets struct {
	Format int    `json:"format"`
	Root   []byte `json:"root"`
}

// Ensure reads the file, first making it if there is none. Processes that start together agree on one.
func Ensure(path string) (Secrets, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return Secrets{}, fmt.Errorf("create %s: %w", path, err)
		}
	}
	return Load(path)
}

// Load reads a file that exists.
func Load(path string) (Secrets, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return Secrets{}, err
	}
	var s Secrets
	if json.Unmarshal(content, &s) != nil || s.Format != format || len(s.Root) != keyBytes {
		return Secrets{}, fmt.Errorf("%s is not a secrets file of format %d", path, format)
	}
	return s, nil
}

func create(path string) error {
	s := Secrets{Format: format, Root: make([]byte, keyBytes)}
	_, _ = rand.Read(s.Root) // It never fails.
	draft, err := os.CreateTemp(filepath.Dir(path), ".secrets-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(json.NewEncoder(draft).Encode(s), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// Unlike a rename, a link never replaces what another process has just made.
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Key returns the 32-byte key for a purpose.
func (s Secrets) Key(purpose Purpose) []byte {
	key, err := hkdf.Expand(sha256.New, s.Root, string(purpose), keyBytes)
	if err != nil {
		panic(err) // Only a longer key could fail.
	}
	return key
}
