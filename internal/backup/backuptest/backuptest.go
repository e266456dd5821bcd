// Package backuptest owns a sample of the backup format, and makes and opens archives as docs/backup.md
// describes them, without the code that it tests.
package backuptest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
)

// formatOne has a kind and a record on each line. Every later release must read it as it is.
//
//go:embed format-1.txt
var formatOne string

// File is a member of an archive.
type File struct {
	Name, Content string
	Type          byte // Of a tar. Zero is a plain file.
}

// Sample returns the files of a site with every kind of record and every field, all but the manifest.
func Sample() []File {
	files := []File{{Name: "tidings-backup.json", Content: `{"format": 1, "createdAt": "2025-03-04T05:06:07Z", "secretFingerprints": {"root": "", "dataKeys": {}}}`}}
	for line := range strings.Lines(formatOne) {
		kind, record, _ := strings.Cut(line, " ")
		if name := "records/" + kind + "/000001.jsonl"; files[len(files)-1].Name != name {
			files = append(files, File{Name: name})
		}
		files[len(files)-1].Content += record
	}
	return append(files, File{Name: "blobs/analytics/2025/01/02/empty"}, File{Name: "blobs/originals/med_01JFY3M0Q8ZK2V7X9T4B6N5C20/file", Content: "\x00a video\xff"})
}

// WithManifest returns the files, and then their manifest.
func WithManifest(files []File) []File {
	sums, counts := map[string]string{}, map[string]int{}
	for _, file := range files {
		section, _, _ := strings.Cut(file.Name, "/")
		count := 1
		if section == "records" {
			section, count = path.Dir(file.Name), strings.Count(file.Content, "\n")
		}
		sums[section] += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(file.Content)), file.Name)
		counts[section] += count
	}
	var sections []string
	for name, lines := range sums {
		sections = append(sections, fmt.Sprintf(`%q: {"count": %d, "sha256": "%x"}`, name, counts[name], sha256.Sum256([]byte(lines))))
	}
	slices.Sort(sections)
	return append(slices.Clone(files), File{Name: "manifest.json", Content: `{"sections": {` + strings.Join(sections, ",") + `}}`})
}

// Pack returns the gzipped tar of some files.
func Pack(t testing.TB, files []File) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, file := range files {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: file.Name, Typeflag: file.Type, Size: int64(len(file.Content))}))
		contract.Must(io.WriteString(archive, file.Content))(t)
	}
	require.NoError(t, errors.Join(archive.Close(), zipped.Close()))
	return packed.Bytes()
}

// Unpack undoes Pack.
func Unpack(t testing.TB, packed []byte) (files []File) {
	archive := tar.NewReader(contract.Must(gzip.NewReader(bytes.NewReader(packed)))(t))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		files = append(files, File{Name: header.Name, Content: string(contract.Must(io.ReadAll(archive))(t))})
	}
}

// Contents returns a line for each record and each blob, sorted, and the same however its JSON was laid out.
func Contents(t testing.TB, files []File) (lines []string) {
	for _, file := range files {
		if strings.HasPrefix(file.Name, "blobs/") {
			lines = append(lines, fmt.Sprintf("%s %x", file.Name, sha256.Sum256([]byte(file.Content))))
		} else if kind, ok := strings.CutPrefix(path.Dir(file.Name), "records/"); ok {
			for line := range strings.Lines(file.Content) {
				var record any
				require.NoError(t, json.Unmarshal([]byte(line), &record))
				lines = append(lines, kind+" "+string(contract.Must(json.Marshal(record))(t)))
			}
		}
	}
	slices.Sort(lines)
	return lines
}
