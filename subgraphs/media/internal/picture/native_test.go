package picture_test

import (
	"bytes"
	"image"
	"testing"

	"github.com/gen2brain/webp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/subgraphs/media/internal/ffmpeg/ffmpegtest"
	"tidings/subgraphs/media/internal/picture"
)

func TestFFmpegTurnsAndColoursALargePhotoAsGoDoes(t *testing.T) {
	t.Parallel()
	renderer := picture.NewRenderer(ffmpegtest.Program(t))
	stored := asJPEG(t, quarters{red, green, black, white}.on(image.NewRGBA(image.Rect(0, 0, 1100, 1400))))
	file, want := withSegment(stored, 1, append([]byte("Exif\x00\x00"), exif(6)...)), quarters{black, red, white, green}

	set := contract.Must(renderer.Render(t.Context(), bytes.NewReader(file)))(t)

	var later []string
	for _, r := range set.Renditions {
		if r.Data == nil {
			later = append(later, r.Name())
			r.Data = contract.Must(renderer.RenderLater(t.Context(), bytes.NewReader(file), image.Pt(r.Width, r.Height), r.Format))(t)
		}
		want.check(t, r)
		assert.NotContains(t, string(r.Data), "secret")
	}
	assert.Equal(t, []string{"1400.webp", "1400.jpeg"}, later)

	_, err := renderer.Render(t.Context(), bytes.NewReader(file[:len(file)*2/3]))
	assert.ErrorContains(t, err, "cut short", "FFmpeg would fill the rest with grey")
}

func TestAnAVIFKeepsItsColoursAndTransparency(t *testing.T) {
	t.Parallel()
	renderer, holed := picture.NewRenderer(ffmpegtest.Program(t)), quarters{red, green, {}, black}
	source := ffmpegtest.Saved(t, asPNG(t, holed.on(image.NewNRGBA(image.Rect(0, 0, 96, 64)))))
	file := ffmpegtest.Make(t, "-i "+source+" -filter_complex split[a][b];[a]format=yuv444p[c];[b]alphaextract,setparams=colorspace=unknown[d] -map [c] -map [d] -c:v libaom-av1 -crf 5 out.avif")

	for _, r := range contract.Must(renderer.Render(t.Context(), bytes.NewReader(file)))(t).Renditions {
		holed.check(t, r)
	}
	_, err := renderer.Render(t.Context(), bytes.NewReader(file[:len(file)-40]))
	assert.True(t, fault.Is(err, fault.BadUserInput), err)
	_, err = picture.NewRenderer(nil).Render(t.Context(), bytes.NewReader(file))
	assert.ErrorContains(t, err, "installs FFmpeg")
}

func TestAnAnimationStaysOneWithoutFFmpeg(t *testing.T) {
	t.Parallel()
	bounds, first, second := image.Rect(0, 0, 96, 64), quarters{red, green, black, white}, quarters{red, green, black, red}
	file := asGIF(t, bounds.Max, paletted(first, bounds), paletted(second, bounds).SubImage(image.Rect(48, 32, 96, 64)).(*image.Paletted))
	for range 3 { // Its own WebP, and then its own PNG, go round again.
		a := contract.Must(picture.NewRenderer(nil).Animate(t.Context(), bytes.NewReader(file)))(t)
		assert.InDelta(t, 0.2, a.Seconds, 0.001)
		require.Equal(t, device.WebP, a.Loops[0].Format)
		frames := contract.Must(webp.DecodeAll(bytes.NewReader(a.Loops[0].Data)))(t).Image
		require.Len(t, frames, 2)
		assertColour(t, first[3], frames[0].At(72, 48), 12, "first")
		assertColour(t, second[3], frames[1].At(72, 48), 12, "second")
		assertColour(t, second[1], frames[1].At(72, 16), 12, "kept")
		if bytes.HasPrefix(file, []byte("GIF")) {
			file = a.Loops[0].Data
		} else {
			file = a.Loops[1].Data
		}
	}
}

func TestASummaryHasTheCommonestColour(t *testing.T) {
	file := asPNG(t, quarters{green, {}, red, green}.on(image.NewNRGBA(image.Rect(0, 0, 64, 64))))
	set := contract.Must(picture.NewRenderer(nil).Render(t.Context(), bytes.NewReader(file)))(t)
	assert.Regexp(t, `^#0[01]9[89]3[23]$`, set.Colour)
	assert.Len(t, set.BlurHash, 28)
}
