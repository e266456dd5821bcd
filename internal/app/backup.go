package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"tidings/internal/backup"
	"tidings/internal/blob"
	"tidings/internal/blob/files"
	"tidings/internal/config"
	"tidings/internal/control"
	"tidings/internal/sqlitedb"
)

const backupBuffer = 256 << 10

// bareStores is the back ends as a backup needs them, before anything wraps them.
type bareStores struct {
	parts  []backup.Part
	folder *files.Store // Nil if the blobs are on a server.
}

// keepBare lists every store that is open so far. ActiveMQ adds itself later.
func (s *stores) keepBare() {
	s.bare.folder, _ = s.blobs.(*files.Store)
	for _, store := range []any{
		s.users, s.moderation.Store, s.oauth.Store, s.erasures, s.resume, s.social, s.feed, s.media, s.uploads, s.notifications, s.deliveries, s.search, s.queue,
	} {
		if store != nil {
			s.bare.parts = append(s.bare.parts, store.(backup.Store).Backup())
		}
	}
}

// BackupParts returns each store's share of a backup.
func (a *App) BackupParts() []backup.Part { return slices.Clone(a.stores.bare.parts) }

// Backup writes an archive of a site, running or not, and returns a sentence on what it holds.
func Backup(ctx context.Context, cfg config.Config, options Options, out io.Writer, report control.Reporter) (string, error) {
	// Opening would make secrets, and the archive would be of an empty site, or name the wrong ones.
	path := SecretsFile(cfg).Path
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no site here, for %s is missing: give the --data, --config and --secrets-file that the site runs with", path)
	}
	return Do(ctx, cfg, options, control.Task{Backup: &control.Backup{Output: out}}, report)
}

// backUp reads the embedded stores as they were at one instant, which is how a crash then would have left them.
func (a *App) backUp(ctx context.Context, out io.Writer, report control.Reporter) (_ string, err error) {
	buffered := bufio.NewWriterSize(out, backupBuffer)
	archive, err := backup.NewWriter(buffered, a.Now(), backup.Fingerprint(a.secrets), report.Stage)
	if err != nil {
		return "", err
	}
	var blobs blob.Walker = a.stores.blobs
	var held *files.Snapshot
	defer func() {
		if held != nil {
			err = errors.Join(err, held.Close())
		}
	}()
	holdBlobs := func() (err error) {
		if a.stores.bare.folder != nil {
			held, err = a.stores.bare.folder.Snapshot()
			blobs = held
		}
		return err
	}
	unopened := 0
	parts := backup.Watching(a.BackupParts(), backup.Accounts, func(r backup.Account) {
		if email, factor := a.services.users.Opens(r.ID, r.Email, r.TOTPSecret); !email || !factor {
			unopened++
		}
	})
	if err := sqlitedb.Snapshot(ctx, a.stores.files, holdBlobs, func(ctx context.Context) error { return archive.Records(ctx, parts) }); err != nil {
		return "", err
	}
	if err := archive.Blobs(ctx, blobs); err != nil {
		return "", err
	}
	manifest, err := archive.Close()
	if err == nil && manifest.Records() == 0 { // Or it would replace a good backup.
		return "", errors.New("the stores are empty: give the --data, --config and --site that the site runs with")
	}
	advice := "A restore also needs the secrets file, which is not among them: keep a copy, apart."
	if unopened > 0 {
		advice = fmt.Sprintf("WARNING: these secrets do not open the sealed values of %d accounts. Back up again with the file that the site runs with.", unopened)
	}
	return fmt.Sprintf("Backed up %d records and %d files. %s", manifest.Records(), manifest.Blobs(), advice), errors.Join(err, buffered.Flush())
}
