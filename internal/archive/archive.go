// Package archive owns the ZIP file in which an account's data is exported. Each subgraph writes its
// own files into it, a page at a time, so that nothing is held whole.
package archive

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"time"

	"tidings/internal/id"
	"tidings/internal/page"
)

// Account names an account in a record.
type Account struct {
	ID     id.ID  `json:"id"`
	Handle string `json:"handle"`
}

// Directory returns those of the accounts that the archive's owner may look up, in the order given.
type Directory func(ctx context.Context, ids []id.ID) ([]Account, error)

// Writer adds files to an archive. Their names are the program's own, and never a user's text.
type Writer struct {
	Accounts Directory
	// Records counts what each list has held.
	Records map[string]int

	zip  *zip.Writer
	made time.Time
}

// NewWriter starts an archive. What it writes is no ZIP file until Close, which a failure must not reach.
func NewWriter(to io.Writer, made time.Time, accounts Directory) *Writer {
	return &Writer{Accounts: accounts, Records: map[string]int{}, zip: zip.NewWriter(to), made: made}
}

// Close writes the archive's directory.
func (w *Writer) Close() error { return w.zip.Close() }

// create deflates even pictures, since readers that stream cannot find the end of any other file.
func (w *Writer) create(name string) (io.Writer, error) {
	return w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: w.made})
}

// File adds a file as it is.
func (w *Writer) File(name string, content io.Reader) error {
	file, err := w.create(name)
	if err == nil {
		_, err = io.Copy(file, content)
	}
	return err
}

// Object adds a file that holds one JSON value.
func Object[T any](w *Writer, name string, value T) error {
	file, err := w.create(name)
	if err != nil {
		return err
	}
	e := encoder(file)
	e.SetIndent("", "  ")
	return e.Encode(value)
}

// Reader returns the records that follow a position, and the position to go on from. The list starts
// and ends at the empty one.
type Reader[T any] func(after string) (records []T, next string, err error)

// List adds a file that holds a JSON array, with a record on each line.
func List[T any](w *Writer, name string, read Reader[T]) error {
	file, err := w.create(name)
	if err != nil {
		return err
	}
	w.Records[name] = 0
	lead := "["
	for after, more := "", true; more; more = after != "" {
		var records []T
		if records, after, err = read(after); err != nil {
			return err
		}
		for _, record := range records {
			if _, err := io.WriteString(file, lead); err != nil {
				return err
			}
			if err := encoder(file).Encode(record); err != nil {
				return err
			}
			lead = ","
			w.Records[name]++
		}
	}
	end := "]\n"
	if w.Records[name] == 0 {
		end = "[]\n"
	}
	_, err = io.WriteString(file, end)
	return err
}

// Pages makes a Reader of a list that the API serves, so that the archive shows what the API would.
func Pages[N, T any](fetch func(page.Request) (page.Page[N], error), present func([]N) ([]T, error)) Reader[T] {
	const list page.List = "archive"
	return func(after string) (_ []T, next string, _ error) {
		found, err := fetch(page.Request{List: list, Size: page.MaxSize, After: after})
		if err == nil && found.Info.HasNextPage {
			next, err = list.Position("after", found.Info.EndCursor)
		}
		if err != nil {
			return nil, "", err
		}
		records, err := present(found.Nodes())
		return records, next, err
	}
}

func encoder(file io.Writer) *json.Encoder {
	e := json.NewEncoder(file)
	e.SetEscapeHTML(false)
	return e
}
