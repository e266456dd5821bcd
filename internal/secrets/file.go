package secrets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"filippo.io/age"
	"filippo.io/age/armor"
)

// A file keeps the first format until it has data keys, which a reader of that format would overlook.
const (
	firstFormat   = 1
	rotatedFormat = 2
)

// File is where secrets are kept. With a Passphrase they are written in age's format.
type File struct {
	Path, Passphrase string
}

// Ensure reads the file, first making it if there is none. Processes that start together agree on one.
func (f File) Ensure() (Secrets, error) {
	if _, err := os.Stat(f.Path); errors.Is(err, fs.ErrNotExist) {
		// Unlike a rename, a link never replaces what another process has just made.
		if err := f.write(New(), os.Link); err != nil && !errors.Is(err, fs.ErrExist) {
			return Secrets{}, fmt.Errorf("create %s: %w", f.Path, err)
		}
	}
	return f.Load()
}

// Load reads a file that exists.
func (f File) Load() (Secrets, error) {
	info, err := os.Stat(f.Path)
	if err != nil {
		return Secrets{}, err
	}
	if info.Mode().Perm()&0o077 != 0 {
		return Secrets{}, fmt.Errorf("others can read or change %s: run chmod 600 on it", f.Path)
	}
	content, err := os.ReadFile(f.Path)
	if err == nil {
		content, err = f.decrypt(content)
	}
	if err != nil {
		return Secrets{}, err
	}
	var s Secrets
	if json.Unmarshal(content, &s) != nil || s.Format < firstFormat || s.Format > rotatedFormat || len(s.Root) != keyBytes ||
		slices.ContainsFunc(s.Rotated, func(key DataKey) bool { return len(key.Secret) != keyBytes }) {
		return Secrets{}, fmt.Errorf("%s is not a secrets file of a format up to %d", f.Path, rotatedFormat)
	}
	return s, nil
}

// decrypt takes what `age --passphrase` writes, with or without --armor, and leaves anything else as it is.
func (f File) decrypt(content []byte) ([]byte, error) {
	var encrypted io.Reader = bytes.NewReader(content)
	if bytes.HasPrefix(content, []byte(armor.Header)) {
		encrypted = armor.NewReader(encrypted)
	} else if !bytes.HasPrefix(content, []byte("age-encryption.org/")) {
		return content, nil
	}
	identity, err := age.NewScryptIdentity(f.Passphrase)
	if err != nil {
		return nil, fmt.Errorf("%s is encrypted: give its passphrase in TIDINGS_SECRETS_PASSPHRASE", f.Path)
	}
	plain, err := age.Decrypt(encrypted, identity)
	if err != nil {
		return nil, fmt.Errorf("decrypt %s: %w", f.Path, err)
	}
	return io.ReadAll(plain)
}

// Save replaces the file in one step.
func (f File) Save(s Secrets) error {
	target, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return err
	}
	return File{target, f.Passphrase}.write(s, os.Rename)
}

func (f File) write(s Secrets, place func(draft, path string) error) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(f.Path), ".secrets-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(f.encode(draft, s), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := place(draft.Name(), f.Path); err != nil {
		return err
	}
	// What is encrypted from now on is lost if the file's new name is.
	folder, err := os.Open(filepath.Dir(f.Path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func (f File) encode(w io.Writer, s Secrets) error {
	if f.Passphrase == "" {
		return json.NewEncoder(w).Encode(s)
	}
	recipient, err := age.NewScryptRecipient(f.Passphrase)
	if err != nil {
		return err
	}
	encrypted, err := age.Encrypt(w, recipient)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(encrypted).Encode(s), encrypted.Close())
}
