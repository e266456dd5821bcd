package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
// secret would reject the tokens of all the others. Nor does it make one beside accounts that were
// restored without theirs, since no one file could then read both their emails and later ones.
func loadSecrets(cfg config.Config) (secrets.Secrets, error) {
	file := SecretsFile(cfg)
	if cfg.SecretsFile != "" {
		return file.Load()
	}
	if _, err := os.Stat(filepath.Join(cfg.Data, "users.db")); err != nil {
		return file.Ensure()
	}
	loaded, err := file.Load()
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is missing, and the accounts beside it need it: put it back, or name it with --secrets-file. "+
			"If it is lost, tidings secrets create makes another, which cannot read the stored emails and second factors", file.Path)
	}
	return loaded, err
}

func (a *App) reencrypt(ctx context.Context, report control.Reporter) (string, error) {
	err := errors.Join(a.services.users.Reseal(ctx, report.Stage("accounts", 0)), a.services.deliveries.Reseal(ctx, report.Stage("devices and webhooks", 0)))
	return fmt.Sprintf("Every stored value is under key %d.", a.vault.KeyID()), err
}

// requireOnly refuses unless the site can do without every other data key.
func (a *App) requireOnly(ctx context.Context, key int) error {
	if current := a.vault.KeyID(); current != key {
		return fmt.Errorf("the site still encrypts with key %d, and not %d: restart it, and wait until the new key takes effect", current, key)
	}
	accounts, err := a.services.users.Sealed(ctx)
	endpoints, failure := a.services.deliveries.Sealed(ctx)
	if err := errors.Join(err, failure); err != nil || accounts && endpoints {
		return err
	}
	return errors.New("some stored values still need an older key: run tidings jobs run reencrypt")
}
