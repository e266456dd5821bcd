package e2e

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/kovidgoyal/imaging"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

func TestMediaOfRealInput(t *testing.T) {
	samples := testrig.MediaSamples(t)
	site := testrig.Start(t, withFFmpeg(t))
	author, uploads := site.SignUp("author"), map[string]string{}
	for _, sample := range samples {
		uploads[sample.Name] = send(t, author, sample.Content)
	}
	var plainJPEGs, photos int
	for _, sample := range samples {
		testrig.Until(t, sample.Name+" is processed", func() bool {
			return readMedia(author, uploads[sample.Name], "status").Get("status").Str != "PROCESSING"
		})
		checkSample(t, author, uploads[sample.Name], sample)
		if sample.Kind == "PHOTO" && photos < 20 {
			author.Post("", vars{"mediaIds": []string{uploads[sample.Name]}})
			plainJPEGs, photos = plainJPEGs+plainJPEGBytes(t, sample), photos+1
		}
	}
	site.Settle()

	for _, formats := range []string{"jpeg", "jpeg, webp, avif"} {
		phone := author.With("Sec-CH-Viewport-Width", "360", "Sec-CH-DPR", "2", "ECT", "2g", "Save-Data", "on", "Tidings-Formats", formats)
		feed, total := phone.Feed(20, "post { media { width best { url width } } }"), 0
		require.Len(t, feed, 20)
		for _, item := range feed {
			photo := item.Get("post.media.0")
			file := phone.Fetch(http.MethodGet, photo.Get("best.url").Str, nil)
			assert.Contains(t, formats, strings.TrimPrefix(file.Header.Get("Content-Type"), "image/"))
			assert.Equal(t, min(photo.Get("width").Int(), 360), photo.Get("best.width").Int(), "it fills the screen")
			assert.LessOrEqual(t, len(file.Body), 30_000)
			total += len(file.Body)
		}
		t.Logf("%s: %d bytes, which is %.1f%% of %d", formats, total, 100*float64(total)/float64(plainJPEGs), plainJPEGs)
		assert.LessOrEqual(t, total*10, plainJPEGs, formats)
	}
}

func checkSample(t *testing.T, c *testrig.Client, media string, want testrig.MediaSample) {
	m := readMedia(c, media, "status failure kind width height durationSeconds renditions { url }")
	require.Equal(t, "READY", m.Get("status").Str, "%s: %s", want.Name, m.Get("failure"))
	assert.Equal(t, fmt.Sprint(want.Kind, " ", want.Width, want.Height), fmt.Sprint(m.Get("kind"), m.Get("width"), m.Get("height")), want.Name)
	assert.InDelta(t, want.Seconds, m.Get("durationSeconds").Num, 0.05, want.Name)
	if want.GPS {
		assert.Regexp(t, `Exif|[+-]\d\d\.\d+`, strings.Join(metadataIn(want.Content), " "), "the check finds where %s was taken", want.Name)
	}

	served, movies := map[string]testrig.Response{}, 0
	for _, address := range testrig.Strings(m.Get("renditions.#.url")) {
		maps.Copy(served, behind(t, c, address))
	}
	require.NotEmpty(t, served)
	for address, file := range served {
		assert.Empty(t, metadataIn(file.Body), "%s: %s", want.Name, address)
		if file.Header.Get("Content-Type") == "video/mp4" {
			assert.Equal(t, want.Sound, slices.Contains(boxes(file.Body), "soun"), "%s: %s", want.Name, address)
			movies++
		}
	}
	assert.Equal(t, want.Kind != "PHOTO", movies > 0, want.Name)
}

// plainJPEGBytes is what a site that gives every device one rendition would send.
func plainJPEGBytes(t *testing.T, photo testrig.MediaSample) int {
	var file bytes.Buffer
	img := testrig.Decode(t, photo.Path)
	require.Equal(t, photo.Width, img.Bounds().Dx(), photo.Name)
	if photo.Width > 1080 {
		img = imaging.Resize(img, 1080, 0, imaging.CatmullRom)
	}
	require.NoError(t, jpeg.Encode(&file, img, &jpeg.Options{Quality: 85}))
	return file.Len()
}
