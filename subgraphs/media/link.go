package media

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"strconv"
	"time"

	"tidings/internal/id"
)

// A signed URL stays the same for one window, so that a device can cache it, and works until the
// end of the next.
const signingWindow = 6 * time.Hour

// link is what the URLs of one media's renditions share.
type link struct{ folder, query string }

func (l link) to(file File) Rendition {
	return Rendition{File: file, URL: l.folder + file.Name + l.query}
}

func (s *Service) plainLink(media id.ID) link {
	return link{folder: s.deps.BaseURL + "/media/" + string(media) + "/"}
}

// signedLink proves who the viewer is and grants nothing: access is decided when a file is served.
func (s *Service) signedLink(media, viewer id.ID) link {
	expires := strconv.FormatInt(s.deps.Now().Truncate(signingWindow).Add(2*signingWindow).Unix(), 10)
	l := s.plainLink(media)
	l.query = "?" + url.Values{
		"viewer": {string(viewer)}, "expires": {expires}, "signature": {s.signature(media, viewer, expires)},
	}.Encode()
	return l
}

// signedViewer returns the viewer that a URL proves, and for how much longer. It returns no viewer
// for a URL that is plain, altered or expired.
func (s *Service) signedViewer(media id.ID, query url.Values) (id.ID, time.Duration) {
	viewer, expires := id.ID(query.Get("viewer")), query.Get("expires")
	seconds, err := strconv.ParseInt(expires, 10, 64)
	left := time.Unix(seconds, 0).Sub(s.deps.Now())
	if err != nil || left <= 0 || !hmac.Equal([]byte(query.Get("signature")), []byte(s.signature(media, viewer, expires))) {
		return "", 0
	}
	return viewer, left
}

// signature is cut to 128 bits, since it travels with every URL.
func (s *Service) signature(media, viewer id.ID, expires string) string {
	mac := hmac.New(sha256.New, s.deps.URLKey)
	mac.Write([]byte("media-url-1\n" + string(media) + "\n" + string(viewer) + "\n" + expires))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:16])
}
