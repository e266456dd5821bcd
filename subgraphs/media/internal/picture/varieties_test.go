package picture_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/subgraphs/media/internal/ffmpeg/ffmpegtest"
	"tidings/subgraphs/media/internal/picture"
)

func TestFFmpegRendersOddAndTinyPhotos(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {3, 1000}, {161, 3}, {2001, 1}, {1, 20_000}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			t.Parallel()
			file := asPNG(t, quarters{red, red, red, red}.on(image.NewNRGBA(image.Rectangle{Max: size})))
			set := contract.Must(picture.NewRenderer(ffmpegtest.Program(t)).Render(t.Context(), bytes.NewReader(file)))(t)
			assert.Equal(t, size, image.Pt(set.Width, set.Height))
			for _, r := range slices.DeleteFunc(set.Renditions, func(r picture.Rendition) bool { return r.Data == nil }) {
				img := decode(t, r)
				assert.Equal(t, image.Pt(r.Width, r.Height), img.Bounds().Size())
				assertColour(t, red, img.At(r.Width-1, r.Height-1), 12, r.Name())
			}
		})
	}
}

func TestVarietiesOfAVIF(t *testing.T) {
	grey := color.NRGBA{100, 100, 100, 255}
	for name, c := range map[string]struct {
		stored, want quarters
		args         string
		property     string // FFmpeg writes none for turning, so this takes the place of one that it ignores.
	}{
		"10 bits":  {quarters{red, green, black, white}, quarters{red, green, black, white}, "-pix_fmt yuv420p10le", "pixi"},
		"grey":     {quarters{grey, white, black, grey}, quarters{grey, white, black, grey}, "-pix_fmt gray -colorspace bt709", "pixi"},
		"turned":   {quarters{red, green, black, white}, quarters{black, red, white, green}, "-pix_fmt yuv420p", "irot\x03"},
		"mirrored": {quarters{red, green, black, white}, quarters{green, red, white, black}, "-pix_fmt yuv420p", "imir\x01"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := ffmpegtest.Saved(t, asPNG(t, c.stored.on(image.NewNRGBA(image.Rect(0, 0, 96, 64)))))
			file := ffmpegtest.Make(t, "-i "+source+" "+c.args+" -c:v libaom-av1 -cpu-used 8 -crf 5 out.avif")
			at := bytes.Index(file, []byte("pixi"))
			require.Positive(t, at)
			copy(file[at:], c.property)
			set := contract.Must(picture.NewRenderer(ffmpegtest.Program(t)).Render(t.Context(), bytes.NewReader(file)))(t)
			assert.Equal(t, name == "turned", set.Height > set.Width)
			c.want.check(t, set.Renditions[0])
		})
	}
}

func TestAMotionPhotoIsItsStill(t *testing.T) {
	t.Parallel()
	want := quarters{red, green, black, white}
	file := slices.Concat(asJPEG(t, want.on(image.NewRGBA(image.Rect(0, 0, 1500, 1000)))), ffmpegtest.Make(t, "-f lavfi -i testsrc2=size=96x64:duration=1 out.mp4"))
	set, err := picture.NewRenderer(ffmpegtest.Program(t)).Render(t.Context(), bytes.NewReader(file))
	require.NoError(t, err)
	want.check(t, set.Renditions[0])
}
