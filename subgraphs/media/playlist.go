package media

import (
	"bytes"
	"io"
	"regexp"
)

// signedPlaylist adds a URL's query to each of the playlist's own, which are relative and so would lose it.
func signedPlaylist(playlist io.Reader, query string) (io.ReadSeeker, error) {
	text, err := io.ReadAll(playlist)
	files := regexp.MustCompile(`\.(m3u8|m4s)`)
	return bytes.NewReader(files.ReplaceAllFunc(text, func(ending []byte) []byte { return []byte(string(ending) + query) })), err
}
