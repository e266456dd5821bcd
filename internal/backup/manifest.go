package backup

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
	"strings"
	"time"
	"unicode"
)

// An archive is a gzipped tar of the header, the records kind by kind, the blobs and the manifest, in that order.
const (
	headerFile    = "tidings-backup.json"
	recordsFolder = "records/"
	blobsSection  = "blobs"
	blobsFolder   = blobsSection + "/"
	manifestFile  = "manifest.json"

	// A tar needs a file's size first, so records go in files of about fullFile bytes, which are held in memory.
	fullFile = 4 << 20
	maxFile  = 64 << 20
)

// Header opens an archive.
type Header struct {
	Format    int          `json:"format"`
	CreatedAt time.Time    `json:"createdAt"`
	Secrets   Fingerprints `json:"secretFingerprints"`
}

// Manifest ends an archive. Its sections are the header, the folder of each kind that has records, and the blobs.
type Manifest struct {
	Sections map[string]Section `json:"sections"`
}

// Section sums up some of an archive's files.
type Section struct {
	Count int `json:"count"` // Of records, or else of files.
	// SHA256 is that of what sha256sum prints for the files, in their order.
	SHA256 string `json:"sha256"`
}

// Records counts the records of every kind.
func (m Manifest) Records() (count int) {
	for name, section := range m.Sections {
		if strings.HasPrefix(name, recordsFolder) {
			count += section.Count
		}
	}
	return count
}

// Blobs counts the blobs.
func (m Manifest) Blobs() int { return m.Sections[blobsSection].Count }

// ledger works out the manifest of the files that pass.
type ledger map[string]*tally

type tally struct {
	count int
	sums  hash.Hash
}

func (l ledger) add(section, file string, sum []byte, count int) {
	if l[section] == nil {
		l[section] = &tally{sums: sha256.New()}
	}
	l[section].count += count
	_, _ = fmt.Fprintf(l[section].sums, "%x  %s\n", sum, file)
}

func (l ledger) manifest() Manifest {
	m := Manifest{Sections: map[string]Section{}}
	for name, t := range l {
		m.Sections[name] = Section{t.count, fmt.Sprintf("%x", t.sums.Sum(nil))}
	}
	return m
}

// validKey reports whether a blob's key stays inside any store, and clear of what a store or a restore keeps for itself.
func validKey(key string) bool {
	return fs.ValidPath(key) && !strings.HasPrefix(key, ".") && !strings.HasPrefix(key+"/", markerPrefix) &&
		!strings.ContainsFunc(key, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}
