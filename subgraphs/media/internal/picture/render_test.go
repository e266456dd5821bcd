package picture_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/device"
	"tidings/subgraphs/media/internal/picture"
)

func TestEveryKindOfPixelKeepsItsColour(t *testing.T) {
	bounds, grey := image.Rect(0, 0, 200, 96), color.NRGBA{102, 102, 102, 255}
	solid, holed, greys := quarters{red, green, black, white}, quarters{red, green, {}, black}, quarters{black, grey, white, black}
	for name, c := range map[string]struct {
		file []byte
		want quarters
	}{
		"JPEG":                 {asJPEG(t, solid.on(image.NewRGBA(bounds))), solid},
		"grey JPEG":            {asJPEG(t, greys.on(image.NewGray(bounds))), greys},
		"PNG":                  {asPNG(t, solid.on(image.NewNRGBA(bounds))), solid},
		"PNG with alpha":       {asPNG(t, holed.on(image.NewNRGBA(bounds))), holed},
		"16-bit PNG":           {asPNG(t, solid.on(image.NewRGBA64(bounds))), solid},
		"16-bit alpha PNG":     {asPNG(t, holed.on(image.NewNRGBA64(bounds))), holed},
		"16-bit grey PNG":      {asPNG(t, greys.on(image.NewGray16(bounds))), greys},
		"paletted PNG":         {asPNG(t, paletted(holed, bounds)), holed},
		"WebP":                 {asWebP(t, solid.on(image.NewNRGBA(bounds)), false), solid},
		"WebP with alpha":      {asWebP(t, holed.on(image.NewNRGBA(bounds)), false), holed},
		"lossless WebP":        {asWebP(t, holed.on(image.NewNRGBA(bounds)), true), holed},
		"GIF":                  {asGIF(t, bounds.Max, paletted(solid, bounds)), solid},
		"GIF with small frame": {asGIF(t, bounds.Max, paletted(quarters{red, red, red, red}, image.Rect(0, 0, 100, 48))), quarters{red}},
		"damaged profile":      {withSegment(asJPEG(t, solid.on(image.NewRGBA(bounds))), 2, []byte("ICC_PROFILE\x00\x01\x01nonsense")), solid},
		"damaged EXIF":         {withSegment(asJPEG(t, solid.on(image.NewRGBA(bounds))), 1, []byte("Exif\x00\x00MM\x00\x2a\xff\xff\xff\xff")), solid},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var names []string
			for _, r := range render(t, c.file) {
				names = append(names, r.Name())
				c.want.check(t, r)
				assert.Equal(t, c.want[2].A == 0 && r.Format != device.JPEG, r.Alpha)
			}
			if c.want[2].A == 0 {
				assert.Equal(t, []string{"160.webp", "160.jpeg", "160.png", "200.webp", "200.jpeg", "200.png"}, names)
			} else {
				assert.Equal(t, []string{"160.webp", "160.jpeg", "200.webp", "200.jpeg"}, names)
			}
		})
	}
}

func TestOrientationIsAppliedAndMetadataDropped(t *testing.T) {
	stored := quarters{red, green, black, white}.on(image.NewRGBA(image.Rect(0, 0, 96, 64)))
	for orientation, want := range map[byte]quarters{
		1: {red, green, black, white}, 2: {green, red, white, black}, 3: {white, black, green, red}, 4: {black, white, red, green},
		5: {red, black, green, white}, 6: {black, red, white, green}, 7: {white, green, black, red}, 8: {green, white, red, black},
	} {
		size := image.Pt(96, 64)
		if orientation >= 5 {
			size = image.Pt(64, 96)
		}
		for format, file := range map[string][]byte{
			"JPEG": withSegment(asJPEG(t, stored), 1, append([]byte("Exif\x00\x00"), exif(orientation)...)),
			"PNG":  withChunk(asPNG(t, stored), "eXIf", exif(orientation)),
		} {
			t.Run(fmt.Sprint(format, orientation), func(t *testing.T) {
				info, err := picture.Inspect(bytes.NewReader(file))
				require.NoError(t, err)
				assert.Equal(t, size, image.Pt(info.Width, info.Height))
				for _, r := range render(t, file) {
					assert.Equal(t, size, image.Pt(r.Width, r.Height))
					want.check(t, r)
					assert.NotContains(t, string(r.Data), "secret")
				}
			})
		}
	}
}

func TestABusyPictureGivesUpQualityToStayLight(t *testing.T) {
	noise, random := image.NewGray(image.Rect(0, 0, 360, 480)), rand.New(rand.NewPCG(1, 2))
	for i := range noise.Pix {
		noise.Pix[i] = uint8(100 + random.IntN(45))
	}
	file := asJPEG(t, noise)
	require.Greater(t, len(file), 3*picture.LightBytes)
	for _, r := range render(t, file) {
		assert.LessOrEqual(t, len(r.Data), picture.LightBytes, r.Name())
	}
}

func TestASliverTallerThanWebPAllowsIsRendered(t *testing.T) {
	for _, r := range render(t, asPNG(t, image.NewGray(image.Rect(0, 0, 1, 17000)))) {
		assert.Equal(t, image.Pt(1, 16383), decode(t, r).Bounds().Size())
	}
}
