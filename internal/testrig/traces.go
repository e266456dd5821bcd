package testrig

import (
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/stacktest"
)

// Traces lists, for each marker that was found, the places that hold it. A place starts with its
// store: a path in the data folder, or mongo, neo4j, redis, s3, solr or activemq.
type Traces map[string][]string

// In reports whether the marker is at a place that starts with the prefix.
func (t Traces) In(prefix, marker string) bool {
	return slices.ContainsFunc(t[marker], func(place string) bool { return strings.HasPrefix(place, prefix) })
}

// Search looks for markers, in any letter case, in all that the site has stored, without its help.
func (s *Site) Search(markers ...string) Traces {
	s.t.Helper()
	cfg, err := config.Parse(s.Flags...)
	require.NoError(s.t, err)
	require.NotContains(s.t, markers, "")
	scan := scanner{t: s.t, cfg: cfg, markers: markers, found: Traces{}}
	scan.folder()
	if stacktest.Enabled() {
		for _, server := range []func(){scan.mongo, scan.neo4j, scan.redis, scan.s3, scan.solr, scan.activeMQ} {
			server()
		}
	}
	return scan.found
}

type scanner struct {
	t       testing.TB
	cfg     config.Config
	markers []string
	found   Traces
}

// Unzipped returns what a gzip file holds, or nothing for content of any other kind.
func Unzipped(content string) string {
	reader, err := gzip.NewReader(strings.NewReader(content))
	if err != nil {
		return ""
	}
	inside, _ := io.ReadAll(reader) // It may be half written.
	return string(inside)
}

// see searches a place's name and its content.
func (s scanner) see(place, content string) {
	all := strings.ToLower(place + "\n" + content + "\n" + Unzipped(content))
	for _, marker := range s.markers {
		if strings.Contains(all, strings.ToLower(marker)) {
			s.found[marker] = append(s.found[marker], place)
		}
	}
}

// folder reads each SQLite log before its database, or a checkpoint between the two reads would hide what it moved.
func (s scanner) folder() {
	var files []string
	require.NoError(s.t, fs.WalkDir(os.DirFS(s.cfg.Data), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		} else {
			s.see(path, "")
		}
		return unlessGone(err)
	}))
	for _, path := range slices.Backward(files) {
		content, err := os.ReadFile(filepath.Join(s.cfg.Data, path))
		require.NoError(s.t, unlessGone(err))
		s.see(path, string(content))
	}
}

// unlessGone allows for a running site, which deletes files.
func unlessGone(err error) error {
	if os.IsNotExist(err) {
		return nil
	}
	return err
}
