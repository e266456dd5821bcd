package media_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/audience"
)

func TestPublicFilesSuitHTTPCaches(t *testing.T) {
	r := newRig(t)
	mediaID := r.ready()
	r.posts[mediaID] = audience.Public
	renditions := r.see(anonymous, mediaID).Renditions()
	require.Len(t, renditions, 4)
	for _, rendition := range renditions {
		assert.Equal(t, "https://tidings.example/media/"+string(mediaID)+"/"+rendition.Name, rendition.URL)
		whole := r.get(rendition.URL)
		assert.Equal(t, rendition.ByteSize, whole.Body.Len())
		assert.Equal(t, rendition.MimeType(), http.DetectContentType(whole.Body.Bytes()))
		assert.Equal(t, rendition.MimeType(), whole.Header().Get("Content-Type"))
		assert.Equal(t, "public, max-age=3600", whole.Header().Get("Cache-Control"))
		assert.Equal(t, "nosniff", whole.Header().Get("X-Content-Type-Options"))

		assert.Equal(t, http.StatusNotModified, r.get(rendition.URL, "If-None-Match", whole.Header().Get("ETag")).Code)
		part := r.get(rendition.URL, "Range", "bytes=4-9")
		assert.Equal(t, http.StatusPartialContent, part.Code)
		assert.Equal(t, whole.Body.Bytes()[4:10], part.Body.Bytes())
	}
}

func TestASignedURLIsStableAndThenExpires(t *testing.T) {
	r := newRig(t)
	mediaID := r.ready()
	url := r.url(owner, mediaID)
	assert.Equal(t, "private, max-age=39600", r.get(url).Header().Get("Cache-Control"))

	r.now = r.now.Add(4 * time.Hour)
	assert.Equal(t, url, r.url(owner, mediaID))
	r.now = r.now.Add(6 * time.Hour)
	assert.NotEqual(t, url, r.url(owner, mediaID))
	assert.Equal(t, http.StatusOK, r.get(url).Code)
	r.now = r.now.Add(time.Hour)
	assert.Equal(t, http.StatusNotFound, r.get(url).Code)

	r.posts[mediaID] = audience.Public
	assert.Equal(t, http.StatusOK, r.get(url).Code, "a public file needs no signature")
}

func TestWhatMayNotBeFetchedLooksMissing(t *testing.T) {
	r := newRig(t)
	mediaID, other := r.ready(), r.ready()
	r.posts[mediaID] = audience.Restricted
	owners, followers := r.url(owner, mediaID), r.url(follower, mediaID)
	etag := r.get(followers).Header().Get("ETag")
	require.NotEmpty(t, etag)
	delete(r.followers, follower.UserID)

	missing := r.get("/media/med_none/160.webp")
	require.Equal(t, http.StatusNotFound, missing.Code)
	assert.Equal(t, "no-store", missing.Header().Get("Cache-Control"))
	for name, url := range map[string]string{
		"after an unfollow":  followers,
		"as someone else":    strings.Replace(followers, string(follower.UserID), string(owner.UserID), 1),
		"for other media":    strings.Replace(owners, string(mediaID), string(other), 1),
		"with a later end":   strings.Replace(owners, "expires=", "expires=1", 1),
		"a size not made":    strings.Replace(owners, "160.webp", "161.webp", 1),
		"the original":       strings.Replace(owners, "160.webp", "file", 1),
		"a path to the same": strings.Replace(owners, "160.webp", "..%2F..%2Foriginals%2F"+string(mediaID)+"%2Ffile", 1),
	} {
		assert.Equal(t, missing, r.get(url, "If-None-Match", etag), name)
	}
}
