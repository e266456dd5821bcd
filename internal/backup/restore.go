package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"

	"tidings/internal/blob"
)

// The marker is a blob, which every process of a site can see, whatever its other stores are. It is there
// from before a restore's first write until after its last, and names the archive.
const (
	markerPrefix = "restoring/"
	markerKey    = markerPrefix + "backup"
)

// ErrUnfinished says that the stores hold only part of a backup.
var ErrUnfinished = errors.New("a restore into these stores has not finished: run tidings restore again, with the same backup")

var errFound = errors.New("found")

// Target is the stores of a site.
type Target struct {
	Parts []Part
	Blobs blob.Store
	// Rebuild makes what derives from the records.
	Rebuild func(context.Context) error
}

// Finished returns ErrUnfinished if a restore has begun and not ended.
func Finished(ctx context.Context, blobs blob.Store) error {
	archive, err := restoring(ctx, blobs)
	if archive != "" {
		return ErrUnfinished
	}
	return err
}

func restoring(ctx context.Context, blobs blob.Store) (string, error) {
	marker, err := blobs.Open(ctx, markerKey)
	if errors.Is(err, blob.ErrNotFound) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer marker.Close()
	archive, err := io.ReadAll(marker)
	return string(archive), err
}

// Restore fills stores that are empty, or that an unfinished restore of the same archive has left.
func (a *Archive) Restore(ctx context.Context, to Target, progress Progress) error {
	tables, err := arrange(to.Parts)
	if err != nil {
		return err
	}
	name := fmt.Sprint(a.Sections) // A map prints in order.
	switch begun, err := restoring(ctx, to.Blobs); {
	case err != nil:
		return err
	case begun == "":
		if err := to.requireEmpty(ctx); err != nil {
			return err
		}
	case begun != name:
		return errors.New("the stores hold part of another backup: restore that one to its end, or use empty stores")
	}
	err = to.Blobs.Put(ctx, markerKey, strings.NewReader(name))
	if err == nil {
		err = a.load(ctx, tables, to.Blobs, progress)
	}
	if err == nil {
		err = to.Rebuild(ctx)
	}
	if err != nil {
		return fmt.Errorf("%w; the site will not start until this command has been run again, to its end", err)
	}
	return to.Blobs.DeletePrefix(ctx, markerPrefix)
}

func (a *Archive) load(ctx context.Context, tables []AnyTable, blobs blob.Store, progress Progress) error {
	if _, err := a.content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	files := sync.OnceValue(func() func(int) { return progress("files", a.Blobs()) })
	p := pass{tables: tables, loaded: progress("records", a.Records()), put: func(ctx context.Context, key string, content io.Reader) error {
		defer files()(1)
		return blobs.Put(ctx, key, content)
	}}
	_, loaded, err := p.run(ctx, a.content)
	if err == nil && !maps.Equal(loaded.Sections, a.Sections) {
		return errors.New("the backup was replaced while it was being restored")
	}
	return err
}

func (t Target) requireEmpty(ctx context.Context) error {
	refuse := func(what string, err error) error {
		if errors.Is(err, errFound) {
			return fmt.Errorf("the stores are not empty: they hold %s. Restore with a new --data folder, or on servers under a new --site", what)
		}
		return err
	}
	for _, part := range t.Parts {
		for _, table := range part.Tables {
			if err := table.dump(ctx, func(any) error { return errFound }); err != nil {
				return refuse(table.name(), err)
			}
		}
		if part.Occupied != nil {
			if occupied, err := part.Occupied(ctx); err != nil {
				return err
			} else if occupied {
				return refuse("derived data, such as a search index", errFound)
			}
		}
	}
	return refuse("files", t.Blobs.Walk(ctx, "", func(string, int64, io.Reader) error { return errFound }))
}
