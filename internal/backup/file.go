package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Create makes a file that only its owner can read, and gives it its name once write has filled it and
// it is on disk. Unless told to replace one, it leaves a file of that name alone.
func Create(path string, replace bool, write func(io.Writer) error) error {
	vacant := func() error {
		switch info, err := os.Lstat(path); {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case info.IsDir():
			return fmt.Errorf("%s is a folder: name a file, such as %s", path, filepath.Join(path, "site.tar.gz"))
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a plain file: name one, or - for standard output", path)
		case !replace:
			return fmt.Errorf("%s exists: choose another name, or add --overwrite", path)
		}
		return nil
	}
	if err := vacant(); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	draft, err := os.CreateTemp(folder.Name(), ".tidings-backup-*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err = write(draft); err == nil {
		err = draft.Sync()
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	// A link never replaces what has been made meanwhile, but not every file system has them.
	if os.Link(draft.Name(), path) != nil {
		if err := vacant(); err != nil {
			return err
		}
		if err := os.Rename(draft.Name(), path); err != nil {
			return err
		}
	}
	return folder.Sync()
}
