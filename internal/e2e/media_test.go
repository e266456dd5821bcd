package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

const (
	setDevice   = `mutation($input: DeviceInput!) { setDevice(input: $input) { sessionId } }`
	updateMedia = `mutation($input: UpdateMediaInput!) { updateMedia(input: $input) { media { altText } } }`
)

func readMedia(c *testrig.Client, media, selection string) gjson.Result {
	return c.Do(`query($id: ID!) { media(id: $id) { `+selection+` } }`, vars{"id": media}).Get("media")
}

func TestAnArgumentWinsOverTheRequestAndThatOverTheLoginSession(t *testing.T) {
	t.Parallel()
	author := testrig.Start(t).SignUp("author")
	photo := author.With("Content-Type", "text/plain").Upload(testrig.Photo(t, 48, 32))
	assert.JSONEq(t, `{"kind": "PHOTO", "width": 48, "height": 32}`, readMedia(author, photo, "kind width height").Raw)
	served := func(c *testrig.Client, arguments string) string {
		best := readMedia(c, photo, "best"+arguments+" { url mimeType byteSize }").Get("best")
		file := c.Fetch(http.MethodGet, best.Get("url").Str, nil).Body
		assert.Len(t, file, int(best.Get("byteSize").Int()))
		assert.Equal(t, best.Get("mimeType").Str, http.DetectContentType(file))
		return best.Get("mimeType").Str
	}

	assert.Equal(t, "image/jpeg", served(author, ""))
	author.Do(setDevice, vars{"input": vars{"formats": []string{"WEBP"}}})
	assert.Equal(t, "image/webp", served(author, ""))
	assert.Equal(t, "image/jpeg", served(author.With("Tidings-Formats", "jpeg"), ""))
	assert.Equal(t, "image/webp", served(author.With("Tidings-Formats", "jpeg"), "(device: {formats: [WEBP]})"))
}

func TestAPhotosBytesHaveItsPostsAudience(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader, browser := site.SignUp("author"), site.SignUp("reader"), site.Anonymous()
	reader.Follow(author)
	photo := author.Upload(testrig.Photo(t, 16, 16))
	assert.Equal(t, "null", readMedia(reader, photo, "id").Raw, "until it is attached")
	assert.Equal(t, "NOT_FOUND mediaIds", reader.Refused(testrig.CreatePost, vars{"input": vars{"text": "", "mediaIds": []string{photo}}}))

	author.Post("", vars{"mediaIds": []string{photo}, "visibility": "FOLLOWERS"})
	assert.Equal(t, "CONFLICT mediaIds", author.Refused(testrig.CreatePost, vars{"input": vars{"text": "", "mediaIds": []string{photo}}}))
	description := vars{"input": vars{"id": photo, "altText": "a gradient"}}
	assert.Equal(t, "FORBIDDEN id", reader.Refused(updateMedia, description))
	author.Do(updateMedia, description)

	seen := readMedia(reader, photo, "altText best { url }")
	assert.Equal(t, "a gradient", seen.Get("altText").Str)
	url := seen.Get("best.url").Str
	file := browser.Fetch(http.MethodGet, url, nil)
	assert.Equal(t, http.StatusOK, file.Status)
	assert.Contains(t, file.Header.Get("Cache-Control"), "private")
	unsigned, _, _ := strings.Cut(url, "?")
	assert.Equal(t, http.StatusNotFound, browser.Fetch(http.MethodGet, unsigned, nil).Status)

	reader.Do(testrig.ToAccount("unfollow", author.ID))
	assert.Equal(t, http.StatusNotFound, browser.Fetch(http.MethodGet, url, nil).Status)
}

func TestAnAvatarIsPublicWhileItIsOne(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, browser := site.SignUp("author"), site.Anonymous()
	const avatar = `{ user(handle: "author") { avatar { best { url } } } }`

	author.Do(updateProfile, vars{"input": vars{"avatarId": author.Upload(testrig.Photo(t, 16, 16))}})
	url := browser.Do(avatar).Get("user.avatar.best.url").Str
	assert.Contains(t, browser.Fetch(http.MethodGet, url, nil).Header.Get("Cache-Control"), "public")

	author.Do(updateProfile, vars{"input": vars{"avatarId": nil}})
	assert.JSONEq(t, `{"avatar": null}`, browser.Do(avatar).Get("user").Raw)
	assert.Equal(t, http.StatusNotFound, browser.Fetch(http.MethodGet, url, nil).Status)
}
