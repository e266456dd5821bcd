package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"tidings/internal/config"
	"tidings/internal/control"
	"tidings/internal/secrets"
)

// SecretsFile returns the file that the settings name, or else the data folder's.
func SecretsFile(cfg config.Config) secrets.File {
	return secrets.File{Path: cmp.Or(cfg.SecretsFile, filepath.Join(cfg.Data, "secrets.json")), Passphrase: cfg.SecretsPassphrase}
}

// loadSecrets never makes a file that the settings name: on a node where it is missing, a new
// secret would reject the tokens of all the others.
func loadSecrets(cfg config.Config) (secrets.Secrets, error) {
	if cfg.SecretsFile != "" {
		return SecretsFile(cfg).Load()
	}
	return SecretsFile(cfg).Ensure()
}

func (a *App) reencrypt(ctx context.Context, report control.Reporter) (string, error) {
	err := a.services.users.Reseal(ctx, report.Stage("accounts", 0))
	return fmt.Sprintf("Every stored value is under key %d.", a.vault.KeyID()), err
}

// requireOnly refuses unless the site can do without every other data key.
func (a *App) requireOnly(ctx context.Context, key int) error {
	if current := a.vault.KeyID(); current != key {
		return fmt.Errorf("the site still encrypts with key %d, and not %d: restart it, and wait until the new key takes effect", current, key)
	}
	if sealed, err := a.services.users.Sealed(ctx); err != nil || sealed {
		return err
	}
	return errors.New("some stored values still need an older key: run tidings jobs run reencrypt")
}
