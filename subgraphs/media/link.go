package media

import (
	"cmp"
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
	return link{folder: folder(cmp.Or(s.deps.PublicBaseURL, s.deps.BaseURL), media)}
}

func folder(base string, media id.ID) string { return base + "/media/" + string(media) + "/" }

// capacity is what a signed URL proves its holder to be. It names the URL's parameter.
type capacity string

const (
	asViewer   capacity = "viewer"
	asReviewer capacity = "reviewer"
)

// signedLink proves who its holder is. Access is decided when a file is served.
func (s *Service) signedLink(as capacity, media, holder id.ID) link {
	window := signingWindow
	if as == asReviewer {
		window = reviewWindow
	}
	expires := strconv.FormatInt(s.deps.Now().Truncate(window).Add(2*window).Unix(), 10)
	l := link{folder: folder(s.deps.BaseURL, media)} // Never a CDN's, which might keep it.
	l.query = "?" + url.Values{
		string(as): {string(holder)}, "expires": {expires}, "signature": {s.signature(as, media, holder, expires)},
	}.Encode()
	return l
}

// holder returns the account that a URL proves, and for how much longer. It returns none for a URL
// that is plain, altered or expired.
func (s *Service) holder(as capacity, media id.ID, query url.Values) (id.ID, time.Duration) {
	holder, expires := id.ID(query.Get(string(as))), query.Get("expires")
	seconds, err := strconv.ParseInt(expires, 10, 64)
	left := time.Unix(seconds, 0).Sub(s.deps.Now())
	if err != nil || left <= 0 || !hmac.Equal([]byte(query.Get("signature")), []byte(s.signature(as, media, holder, expires))) {
		return "", 0
	}
	return holder, left
}

// signature is cut to 128 bits, since it travels with every URL.
func (s *Service) signature(as capacity, media, holder id.ID, expires string) string {
	purpose := "media-url-1"
	if as == asReviewer {
		purpose = "review-url-1"
	}
	mac := hmac.New(sha256.New, s.deps.URLKey)
	mac.Write([]byte(purpose + "\n" + string(media) + "\n" + string(holder) + "\n" + expires))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:16])
}
