package bench

import (
	"fmt"
	"image"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kovidgoyal/imaging"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// tally sums the bytes and the SSIM of some renditions.
type tally struct{ photos, bytes, ssim float64 }

func (t tally) plus(u tally) tally {
	return tally{t.photos + u.photos, t.bytes + u.bytes, t.ssim + u.ssim}
}

func (t tally) String() string {
	return fmt.Sprintf("%2.0f photos, mean %6.0f bytes, SSIM %.4f", t.photos, t.bytes/t.photos, t.ssim/t.photos)
}

// BenchmarkPhotoBytes prints what each class of device gets of the sample photos, and compares each AVIF
// with the WebP of its size. SSIM is against the original, shrunk to the size of the rendition.
func BenchmarkPhotoBytes(b *testing.B) {
	classes := [][2]string{
		{"2G, Save-Data, JPEG", "viewportWidth: 360, pixelRatio: 2, network: NET_2G, saveData: true, formats: [JPEG]"},
		{"2G, Save-Data, all formats", "viewportWidth: 360, pixelRatio: 2, network: NET_2G, saveData: true, formats: [JPEG, WEBP, AVIF]"},
		{"3G phone, all formats", "viewportWidth: 360, pixelRatio: 2, network: NET_3G, formats: [JPEG, WEBP, AVIF]"},
		{"4G phone, all formats", "viewportWidth: 390, pixelRatio: 3, network: NET_4G, formats: [JPEG, WEBP, AVIF]"},
		{"desktop, all formats", "viewportWidth: 1920, formats: [JPEG, WEBP, AVIF]"},
		{"unknown", ""},
	}
	samples := testrig.MediaSamples(b)
	c := testrig.Start(b, "--media-ffmpeg", stacktest.FFmpeg(b)).SignUp("author")
	for b.Loop() {
		var avif, webp tally
		byClass := make([]tally, len(classes))
		for _, sample := range samples {
			if sample.Kind != "PHOTO" {
				continue
			}
			photo, measure := c.Upload(sample.Content), measurer(b, c, testrig.Decode(b, sample.Path))
			read := func(selection string) gjson.Result {
				return c.Do(fmt.Sprintf("{ media(id: %q) { %s { url } } }", photo, selection)).Get("media.*")
			}
			for i, class := range classes {
				byClass[i] = byClass[i].plus(measure(read("best(device: {" + class[1] + "})").Get("url").Str))
			}
			for _, url := range testrig.Strings(read("renditions").Get("#.url")) {
				if strings.Contains(url, ".avif") {
					avif, webp = avif.plus(measure(url)), webp.plus(measure(strings.Replace(url, ".avif", ".webp", 1)))
				}
			}
		}
		for i, class := range classes {
			b.Logf("%-27s %v", class[0], byClass[i])
		}
		b.Logf("%-27s %v", "every AVIF", avif)
		b.Logf("%-27s %v", "the WebPs of those sizes", webp)
		report(b, "AVIF-bytes/WebP-bytes", avif.bytes/webp.bytes)
		report(b, "AVIF-SSIM/WebP-SSIM", avif.ssim/webp.ssim)
	}
}

// measurer returns a function that fetches and measures a rendition of the original, each only once.
func measurer(b *testing.B, c *testrig.Client, original image.Image) func(url string) tally {
	dir, measured, shrunk := b.TempDir(), map[string]tally{}, map[image.Point]image.Image{}
	return func(url string) tally {
		unsigned, _, _ := strings.Cut(url, "?")
		file := filepath.Join(dir, path.Base(unsigned))
		if _, done := measured[file]; !done {
			content := c.Fetch(http.MethodGet, url, nil).Body
			require.NoError(b, os.WriteFile(file, content, 0o600))
			img := testrig.Decode(b, file)
			size := img.Bounds().Size()
			if shrunk[size] == nil {
				shrunk[size] = imaging.Resize(original, size.X, size.Y, imaging.CatmullRom)
			}
			measured[file] = tally{1, float64(len(content)), ssim(shrunk[size], img)}
			require.Greater(b, measured[file].ssim, 0.7, "%s shows the original", url)
		}
		return measured[file]
	}
}

// ssim is the mean structural similarity of two pictures' luma, over blocks of 8 by 8 pixels that overlap by half.
func ssim(a, b image.Image) float64 {
	const side, n, c1, c2 = 8, 64, 0.01 * 255 * 0.01 * 255, 0.03 * 255 * 0.03 * 255
	size, lumaA, lumaB := a.Bounds().Size(), luma(a), luma(b)
	var sum, blocks float64
	for top := 0; top+side <= size.Y; top += side / 2 {
		for left := 0; left+side <= size.X; left += side / 2 {
			var meanA, meanB, squares, product float64
			for i := range n {
				at := (top+i/side)*size.X + left + i%side
				p, q := lumaA[at], lumaB[at]
				meanA, meanB, squares, product = meanA+p/n, meanB+q/n, squares+(p*p+q*q)/n, product+p*q/n
			}
			means := meanA*meanA + meanB*meanB
			sum += (2*meanA*meanB + c1) * (2*(product-meanA*meanB) + c2) / ((means + c1) * (squares - means + c2))
			blocks++
		}
	}
	return sum / blocks
}

func luma(img image.Image) (values []float64) {
	for pixel := range slices.Chunk(imaging.AsNRGBA(img).Pix, 4) {
		values = append(values, 0.299*float64(pixel[0])+0.587*float64(pixel[1])+0.114*float64(pixel[2]))
	}
	return values
}
