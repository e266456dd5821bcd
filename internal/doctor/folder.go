package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"tidings/internal/secrets"
)

const (
	lowSpace  = 1 << 30
	ownership = "Run Tidings as its owner, or give it to this user with chown."
)

// Folder checks that a folder can be written to, or made, and has room.
func Folder(name, path string) Check {
	return Check{name, func(context.Context) Finding {
		path, err := filepath.Abs(path)
		existing := path
		for missing(existing) {
			existing = filepath.Dir(existing)
		}
		if info, failure := os.Stat(existing); err != nil || failure != nil || !info.IsDir() {
			return Fail(errors.Join(fmt.Errorf("%s is not a folder", existing), err, failure), "Choose another with --data.")
		}
		var disk unix.Statfs_t
		if err := errors.Join(unix.Access(existing, unix.R_OK|unix.W_OK|unix.X_OK), unix.Statfs(existing, &disk)); err != nil {
			return Fail(fmt.Errorf("cannot write to %s: %w", existing, err), ownership)
		}
		switch free := disk.Bavail * uint64(disk.Bsize); {
		case free < lowSpace:
			return Warn(fmt.Sprintf("%s has only %d MB free", path, free>>20), "Make room: writes fail once the disk is full.")
		case existing != path:
			return Fine(path + " will be made on first use")
		default:
			return Fine(fmt.Sprintf("%s, with %d GB free", path, free>>30))
		}
	}}
}

// SecretsFile checks that the file can be read. Unless it is needed, a missing one will be made.
func SecretsFile(file secrets.File, needed bool) Check {
	return Check{"secrets", func(context.Context) Finding {
		switch _, err := file.Load(); {
		case err == nil:
			return Fine(file.Path)
		case errors.Is(err, fs.ErrNotExist) && !needed:
			return Fine(file.Path + " will be made on first use")
		case errors.Is(err, fs.ErrNotExist):
			return Fail(err, "Put the site's file back, or correct --secrets-file. Only for a new site, make one with tidings secrets create.")
		case errors.Is(err, fs.ErrPermission):
			return Fail(err, ownership)
		default:
			return Fail(err, "It must be the site's own file, with mode 600, and its passphrase if it has one: see docs/secrets.md.")
		}
	}}
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
