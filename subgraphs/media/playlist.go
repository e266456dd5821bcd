package media

import (
	"io"
	"strings"
)

// signedPlaylist adds a URL's query to each of the playlist's own, which are relative and so would lose it.
func signedPlaylist(playlist io.Reader, query string) (io.ReadSeeker, error) {
	const longestQuery = 1024 // Several times that of a signed URL. It is repeated for every segment.
	if len(query) > longestQuery {
		return nil, noSuchFile()
	}
	text, err := io.ReadAll(playlist)
	return strings.NewReader(strings.NewReplacer(".m3u8", ".m3u8"+query, ".m4s", ".m4s"+query).Replace(string(text))), err
}
