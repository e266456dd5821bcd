package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const hlsType = "application/vnd.apple.mpegurl"

func withFFmpeg(t *testing.T) string { return "--media-ffmpeg=" + stacktest.FFmpeg(t) }

// clip returns an MP4 with sound, and few frames so that it is quick to convert.
func clip(t *testing.T, size string, seconds int) []byte {
	return testrig.Convert(t, strings.Fields(fmt.Sprintf(
		"-f lavfi -i testsrc2=size=%s:rate=5 -f lavfi -i sine=sample_rate=8000 -t %d -preset ultrafast clip.mp4", size, seconds))...)
}

// send uploads a file, and does not wait for it to be processed.
func send(t *testing.T, c *testrig.Client, file []byte) string {
	response := c.Fetch(http.MethodPost, "/media", file)
	require.Equal(t, http.StatusCreated, response.Status, "%s", response.Body)
	return response.Get("id").Str
}

func watchMedia(c *testrig.Client, media, selection string) *testrig.Stream {
	return c.Subscribe(`subscription($id: ID!) { mediaProgress(id: $id) { `+selection+` } }`, vars{"id": media})
}

// behind returns the URL and every other that a player is led to from it, with their answers.
func behind(t *testing.T, c *testrig.Client, address string) map[string]testrig.Response {
	files := map[string]testrig.Response{}
	for queue := []string{address}; len(queue) > 0; queue = queue[1:] {
		if _, seen := files[queue[0]]; seen {
			continue
		}
		file := c.Fetch(http.MethodGet, queue[0], nil)
		require.Equal(t, http.StatusOK, file.Status, queue[0])
		if files[queue[0]] = file; file.Header.Get("Content-Type") != hlsType {
			continue
		}
		base, err := url.Parse(queue[0])
		require.NoError(t, err)
		for _, found := range regexp.MustCompile(`(?m)URI="(.+?)"|^([^#\n].*)`).FindAllStringSubmatch(string(file.Body), -1) {
			next, err := base.Parse(found[1] + found[2])
			require.NoError(t, err)
			queue = append(queue, next.String())
		}
	}
	return files
}

func TestAVideoSuitsEachDevice(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, withFFmpeg(t))
	author := site.SignUp("author")
	video := author.Upload(clip(t, "1280x720", 1))
	assert.JSONEq(t, `{"kind": "VIDEO", "width": 1280, "height": 720, "durationSeconds": 1}`, readMedia(author, video, "kind width height durationSeconds").Raw)

	const selection = "best { mimeType height } poster { mimeType width byteSize } autoplay srcset"
	phone := author.With("Sec-CH-Viewport-Width", "360", "Sec-CH-DPR", "3")
	streamer := phone.With("Tidings-Formats", "jpeg, h264, hls")
	for name, c := range map[string]struct {
		device *testrig.Client
		want   string
	}{
		"2G":        {phone.With("ECT", "2g"), "video/mp4 144, image/jpeg 360, false"},
		"Save-Data": {phone.With("Save-Data", "on"), "video/mp4 240, image/jpeg 360, false"},
		"3G":        {phone.With("ECT", "3g"), "video/mp4 360, image/jpeg 720, true"},
		"unknown":   {author, "video/mp4 720, image/jpeg 720, true"},
		"HLS":       {streamer, hlsType + " 720, image/jpeg 1080, true"},
		"HLS on 2G": {streamer.With("ECT", "2g"), hlsType + " 240, image/jpeg 360, false"},
		"no video":  {phone.With("Tidings-Formats", "webp", "ECT", "3g"), "image/webp 405, image/webp 720, false"},
	} {
		m := readMedia(c.device, video, selection)
		assert.Equal(t, c.want, fmt.Sprintf("%s %s, %s %s, %s",
			m.Get("best.mimeType"), m.Get("best.height"), m.Get("poster.mimeType"), m.Get("poster.width"), m.Get("autoplay")), name)
		assert.JSONEq(t, m.Raw, watchMedia(c.device, video, selection).Next().Raw, name)
	}

	var widths []string
	for candidate := range strings.SplitSeq(readMedia(author, video, "srcset(format: WEBP)").Get("srcset").Str, ", ") {
		address, width, _ := strings.Cut(candidate, " ")
		assert.Equal(t, "image/webp", http.DetectContentType(site.Anonymous().Fetch(http.MethodGet, address, nil).Body))
		widths = append(widths, width)
	}
	assert.Equal(t, []string{"160w", "360w", "720w", "1080w", "1280w"}, widths)

	address := readMedia(author, video, "best { url }").Get("best.url").Str
	whole := site.Anonymous().Fetch(http.MethodGet, address, nil)
	part := site.Anonymous().With("Range", "bytes=100-199", "If-Range", whole.Header.Get("ETag")).Fetch(http.MethodGet, address, nil)
	assert.Equal(t, http.StatusPartialContent, part.Status)
	assert.Equal(t, fmt.Sprint("bytes 100-199/", len(whole.Body)), part.Header.Get("Content-Range"))
	assert.Equal(t, whole.Body[100:200], part.Body)
	assert.Equal(t, http.StatusNotModified, site.Anonymous().With("If-None-Match", whole.Header.Get("ETag")).Fetch(http.MethodGet, address, nil).Status)
}

func TestAStreamHasItsPostsAudience(t *testing.T) {
	t.Parallel()
	const cdn = "https://cdn.example.org/site"
	site := testrig.Start(t, withFFmpeg(t), "--media-base-url", cdn)
	author, reader, player, file := site.SignUp("author"), site.SignUp("reader"), site.Anonymous(), clip(t, "96x64", 1)
	reader.Follow(author)
	stream := func(visibility string) string {
		video := author.Upload(file)
		author.Post("", vars{"mediaIds": []string{video}, "visibility": visibility})
		return readMedia(reader, video, "best(device: {formats: [HLS]}) { url }").Get("best.url").Str
	}

	path, found := strings.CutPrefix(stream("PUBLIC"), cdn)
	require.True(t, found, path)
	for address, file := range behind(t, player, site.URL+path) {
		assert.NotContains(t, address, "?")
		assert.Contains(t, file.Header.Get("Cache-Control"), "public")
	}

	signed := stream("FOLLOWERS")
	require.True(t, strings.HasPrefix(signed, site.URL), "it does not go through the CDN: %s", signed)
	files := behind(t, player, signed)
	assert.Len(t, files, 5, "one playlist of two rungs, each with a playlist and a file of segments")
	for address, file := range files {
		assert.Regexp(t, `^private, max-age=\d+$`, file.Header.Get("Cache-Control"))
		unsigned, _, _ := strings.Cut(address, "?")
		assert.Equal(t, http.StatusNotFound, reader.Fetch(http.MethodGet, unsigned, nil).Status)
		assert.Equal(t, http.StatusNotFound, player.Fetch(http.MethodGet, strings.Replace(address, reader.ID, author.ID, 1), nil).Status)
	}
	reader.Do(testrig.ToAccount("unfollow", author.ID))
	for address := range files {
		assert.Equal(t, http.StatusNotFound, player.Fetch(http.MethodGet, address, nil).Status)
	}
}

func TestWithoutFFmpegAGIFMovesAndAVideoSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	author := testrig.Start(t).SignUp("author")
	gif := author.Upload(testrig.Convert(t, strings.Fields("-f lavfi -i testsrc2=size=32x32:rate=5 -t 0.6 out.gif")...))

	assert.JSONEq(t, `{"kind": "ANIMATION", "autoplay": true}`, readMedia(author, gif, "kind autoplay").Raw)
	for format, frameChunk := range map[string]string{"webp": "ANMF", "png": "fcTL"} {
		address := readMedia(author.With("Tidings-Formats", format), gif, "best { url }").Get("best.url").Str
		assert.Equal(t, 3, strings.Count(string(author.Fetch(http.MethodGet, address, nil).Body), frameChunk), format)
	}

	refusal := author.Fetch(http.MethodPost, "/media", clip(t, "32x32", 1))
	assert.Equal(t, http.StatusBadRequest, refusal.Status)
	assert.Contains(t, string(refusal.Body), "installs FFmpeg")
}
