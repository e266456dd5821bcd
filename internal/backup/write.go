package backup

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/gzip"

	"tidings/internal/blob"
)

// Writer writes an archive: first Records, then Blobs, and then Close.
type Writer struct {
	zipped   *gzip.Writer
	files    *tar.Writer
	at       time.Time
	ledger   ledger
	progress Progress
}

// NewWriter starts an archive of a site that has those secrets.
func NewWriter(out io.Writer, at time.Time, secrets Fingerprints, progress Progress) (*Writer, error) {
	zipped := gzip.NewWriter(out)
	w := &Writer{zipped: zipped, files: tar.NewWriter(zipped), at: at.UTC().Truncate(time.Second), ledger: ledger{}, progress: progress}
	return w, w.addJSON(headerFile, Header{Format: Format, CreatedAt: w.at, Secrets: secrets})
}

// Records writes all that the stores have.
func (w *Writer) Records(ctx context.Context, parts []Part) error {
	tables, err := arrange(parts)
	if err != nil {
		return err
	}
	advance := w.progress("records", 0)
	for _, table := range tables {
		if err := w.table(ctx, table, advance); err != nil {
			return fmt.Errorf("back up the %s: %w", table.name(), err)
		}
	}
	return nil
}

func (w *Writer) table(ctx context.Context, table AnyTable, advance func(int)) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	section, files, records := recordsFolder+table.name(), 0, 0
	flush := func() error {
		files++
		err := w.add(section, fmt.Sprintf("%s/%06d.jsonl", section, files), &lines, int64(lines.Len()), records)
		advance(records)
		records = 0
		return err
	}
	err := table.dump(ctx, func(record any) error {
		err := encoder.Encode(record)
		if records++; err != nil || lines.Len() < fullFile {
			return err
		}
		return flush()
	})
	if err != nil || records == 0 {
		return err
	}
	return flush()
}

// Blobs writes all that a walk finds.
func (w *Writer) Blobs(ctx context.Context, blobs blob.Walker) error {
	advance := w.progress("files", 0)
	return blobs.Walk(ctx, "", func(key string, size int64, content io.Reader) error {
		if !validKey(key) {
			return fmt.Errorf("the blob store holds %q, which Tidings did not put there and could not restore: remove it", key)
		}
		if err := w.add(blobsSection, blobsFolder+key, content, size, 1); err != nil {
			return fmt.Errorf("back up %s: %w", key, err)
		}
		advance(1)
		return nil
	})
}

// Close ends the archive with its manifest, without which no reader takes it.
func (w *Writer) Close() (Manifest, error) {
	manifest := w.ledger.manifest()
	return manifest, errors.Join(w.addJSON(manifestFile, manifest), w.files.Close(), w.zipped.Close())
}

func (w *Writer) addJSON(name string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return w.add(name, name, bytes.NewReader(append(text, '\n')), int64(len(text)+1), 1)
}

func (w *Writer) add(section, name string, content io.Reader, size int64, count int) error {
	if err := w.files.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: w.at}); err != nil {
		return err
	}
	sum := sha256.New()
	_, err := io.CopyN(io.MultiWriter(w.files, sum), content, size)
	w.ledger.add(section, name, sum.Sum(nil), count)
	return err
}
