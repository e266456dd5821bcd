package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"tidings/internal/backup"
	"tidings/internal/config"
	"tidings/subgraphs/notifications/delivery"
)

func requireSecretsOf(archive *backup.Archive, cfg config.Config) error {
	const remedy = "Put a copy of the file that the site had when it was backed up there, or name one with --secrets-file. If there is none left, see --lost-secrets"
	file := SecretsFile(cfg)
	given, err := file.Load()
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("a backup holds no secrets, and %s is missing. %s", file.Path, remedy)
	} else if err != nil {
		return err
	}
	if err := archive.Needs(given); err != nil {
		return fmt.Errorf("the secrets in %s do not fit this backup: %w. %s", file.Path, err, remedy)
	}
	return nil
}

// losses counts the sealed values that a restore could not open.
type losses struct{ emails, factors, endpoints int }

func (l *losses) String() string {
	return fmt.Sprintf("Left out %d emails, %d second factors, and %d push registrations and webhooks.", l.emails, l.factors, l.endpoints)
}

// openable returns parts that load no such value, for it would fail each request that needs it.
func (l *losses) openable(a *App) []backup.Part {
	parts := backup.Preparing(a.BackupParts(), backup.Accounts, func(_ context.Context, accounts []backup.Account) ([]backup.Account, error) {
		return backup.Map(accounts, func(r backup.Account) backup.Account {
			email, factor := a.services.users.Opens(r.ID, r.Email, r.TOTPSecret)
			if !email {
				r.Email, r.EmailKey, r.EmailVerified = "", "", false
				l.emails++
			}
			if !factor {
				r.TwoFactor, r.TOTPSecret, r.TOTPLastStep, r.RecoveryHashes = false, "", 0, nil
				l.factors++
			}
			return r
		}), nil
	})
	return backup.Preparing(parts, backup.Endpoints, func(_ context.Context, endpoints []backup.Endpoint) ([]backup.Endpoint, error) {
		kept := slices.DeleteFunc(endpoints, func(e backup.Endpoint) bool {
			_, err := delivery.Open[json.RawMessage](a.services.deliveries, delivery.Endpoint{Key: e.Key, HolderID: e.HolderID, Sealed: e.Address})
			return err != nil
		})
		l.endpoints += len(endpoints) - len(kept)
		return kept, nil
	})
}
