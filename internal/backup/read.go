package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

var errForeign = errors.New("it is not a backup that tidings backup wrote")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the backup is damaged: "+format, args...)
}

// unreadable explains an error from the gzip or the tar.
func unreadable(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return damaged("it has been cut short")
	}
	return damaged("%v", err)
}

// Archive is one that has been read to its end, and found whole.
type Archive struct {
	Header
	Manifest
	content  io.ReadSeeker
	dataKeys map[int]bool // Those that seal its values.
}

// Verify reads every record and every byte of an archive, and checks them against its manifest.
func Verify(ctx context.Context, content io.ReadSeeker, progress Progress) (_ *Archive, err error) {
	a := &Archive{content: content, dataKeys: map[int]bool{}}
	advance := progress("verifying", 0)
	p := pass{tables: catalog(a.noteSealed), loaded: advance, put: func(context.Context, string, io.Reader) error {
		advance(1)
		return nil
	}}
	if a.Header, a.Manifest, err = p.run(ctx, content); err != nil {
		return nil, err
	}
	return a, nil
}

// pass is one reading of an archive, which gives its records to tables and its blobs to put.
type pass struct {
	tables []AnyTable // Those that may still come.
	loaded func(records int)
	put    func(ctx context.Context, key string, content io.Reader) error
}

func (p pass) run(ctx context.Context, content io.Reader) (header Header, _ Manifest, _ error) {
	zipped, err := gzip.NewReader(content)
	if err != nil {
		return header, Manifest{}, errForeign
	}
	files, found := tar.NewReader(zipped), ledger{}
	if header, err = readHeader(files, found); err != nil {
		return header, Manifest{}, err
	}
	for ctx.Err() == nil {
		file, err := files.Next()
		switch {
		case errors.Is(err, io.EOF):
			err = damaged("it has no manifest")
		case err != nil:
			err = unreadable(err)
		case file.Name == manifestFile:
			return header, found.manifest(), readEnd(files, zipped, found.manifest())
		default:
			err = p.take(ctx, file, files, found)
		}
		if err != nil {
			return header, Manifest{}, err
		}
	}
	return header, Manifest{}, ctx.Err()
}

func readHeader(files *tar.Reader, found ledger) (header Header, _ error) {
	file, err := files.Next()
	if err != nil && !errors.Is(err, tar.ErrHeader) && !errors.Is(err, io.EOF) {
		return header, fmt.Errorf("%w, or %w", errForeign, unreadable(err))
	} else if err != nil || file.Name != headerFile {
		return header, errForeign
	}
	text, err := readAll(files)
	if err != nil {
		return header, err
	}
	// Of a later format's header, only the number may make sense.
	var stated struct{ Format int }
	if json.Unmarshal(text, &stated) == nil && stated.Format > Format {
		return header, fmt.Errorf("the backup has format %d, and this release reads formats up to %d: upgrade Tidings", stated.Format, Format)
	}
	if json.Unmarshal(text, &header) != nil || header.Format < 1 {
		return header, damaged("%s cannot be read", headerFile)
	}
	sum := sha256.Sum256(text)
	found.add(headerFile, headerFile, sum[:], 1)
	return header, nil
}

func (p *pass) take(ctx context.Context, file *tar.Header, content io.Reader, found ledger) error {
	key, isBlob := strings.CutPrefix(file.Name, blobsFolder)
	table := slices.IndexFunc(p.tables, func(t AnyTable) bool { return path.Dir(file.Name) == recordsFolder+t.name() })
	switch regular := file.Typeflag == tar.TypeReg && fs.ValidPath(file.Name); {
	case regular && isBlob && validKey(key):
		sum := sha256.New()
		content = io.TeeReader(content, sum)
		if err := p.put(ctx, key, content); err != nil {
			return fmt.Errorf("restore %s: %w", key, err)
		}
		if _, err := io.Copy(io.Discard, content); err != nil {
			return unreadable(err)
		}
		p.tables = nil
		found.add(blobsSection, file.Name, sum.Sum(nil), 1)
		return nil
	case regular && table >= 0:
		lines, err := readAll(content)
		if err != nil {
			return err
		}
		p.tables = p.tables[table:]
		records, err := p.tables[0].load(ctx, bytes.NewReader(lines), p.loaded)
		sum := sha256.Sum256(lines)
		found.add(path.Dir(file.Name), file.Name, sum[:], records)
		return err
	default:
		return damaged("it holds %q, which has no place there", file.Name)
	}
}

func readEnd(files *tar.Reader, zipped io.Reader, found Manifest) error {
	text, err := readAll(files)
	if err != nil {
		return err
	}
	var stated Manifest
	if err := json.Unmarshal(text, &stated); err != nil {
		return damaged("%s cannot be read", manifestFile)
	}
	for _, sections := range []map[string]Section{stated.Sections, found.Sections} {
		for _, name := range slices.Sorted(maps.Keys(sections)) {
			if stated.Sections[name] != found.Sections[name] {
				return damaged("%q does not match its checksum", name)
			}
		}
	}
	if _, err := files.Next(); err == nil {
		return damaged("something follows its manifest")
	} else if !errors.Is(err, io.EOF) {
		return unreadable(err)
	}
	if _, err := io.Copy(io.Discard, zipped); err != nil { // The gzip's own check comes at its end.
		return unreadable(err)
	}
	return nil
}

func readAll(file io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(content) > maxFile {
		return nil, damaged("one of its files of records is larger than %d MB", maxFile>>20)
	}
	return content, nil
}
