package picture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"testing"

	"github.com/gen2brain/webp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/subgraphs/media/internal/ffmpeg/ffmpegtest"
	"tidings/subgraphs/media/internal/picture"
)

var (
	red   = color.NRGBA{255, 0, 0, 255}
	green = color.NRGBA{0, 153, 51, 255}
	black = color.NRGBA{0, 0, 0, 255}
	white = color.NRGBA{255, 255, 255, 255}
)

// quarters are the colours of a picture's top left, top right, bottom left and bottom right.
type quarters [4]color.NRGBA

func (q quarters) on(img draw.Image) image.Image {
	size := img.Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			img.Set(x, y, q[y*2/size.Y*2+x*2/size.X])
		}
	}
	return img
}

func (q quarters) check(t *testing.T, r picture.Rendition) {
	t.Helper()
	img := decode(t, r)
	for i, want := range q {
		if want.A == 0 && r.Format == device.JPEG {
			want = white
		}
		assertColour(t, want, img.At(r.Width*(1+i%2*2)/4, r.Height*(1+i/2*2)/4), 6, r.Name())
	}
}

func assertColour(t *testing.T, want, got color.Color, tolerance float64, where string) {
	t.Helper()
	channels := func(c color.Color) []uint32 {
		r, g, b, a := c.RGBA()
		return []uint32{r >> 8, g >> 8, b >> 8, a >> 8}
	}
	assert.InDeltaSlice(t, channels(want), channels(got), tolerance, "%s: want %v, got %v", where, channels(want), channels(got))
}

// decode reads a rendition as a browser would. libwebp's DecodeAll, unlike Decode, gives true RGB.
func decode(t *testing.T, r picture.Rendition) (img image.Image) {
	t.Helper()
	switch data := bytes.NewReader(r.Data); r.Format {
	case device.WebP:
		img = contract.Must(webp.DecodeAll(data))(t).Image[0]
		if rgba, ok := img.(*image.RGBA); ok {
			img = (*image.NRGBA)(rgba)
		}
	case device.AVIF:
		img = ffmpegtest.FirstFrame(t, r.Data)
	case device.PNG:
		img = contract.Must(png.Decode(data))(t)
	default:
		img = contract.Must(jpeg.Decode(data))(t)
	}
	require.Equal(t, image.Pt(r.Width, r.Height), img.Bounds().Size())
	return img
}

func render(t *testing.T, file []byte) []picture.Rendition {
	t.Helper()
	renditions := contract.Must(picture.NewRenderer(nil).Render(t.Context(), bytes.NewReader(file)))(t).Renditions
	require.NotEmpty(t, renditions)
	return renditions
}

func written(t *testing.T, write func(io.Writer) error) []byte {
	var file bytes.Buffer
	require.NoError(t, write(&file))
	return file.Bytes()
}

func asPNG(t *testing.T, img image.Image) []byte {
	return written(t, func(w io.Writer) error { return png.Encode(w, img) })
}

func asJPEG(t *testing.T, img image.Image) []byte {
	return written(t, func(w io.Writer) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: 95}) })
}

func asWebP(t *testing.T, img image.Image, lossless bool) []byte {
	return written(t, func(w io.Writer) error { return webp.Encode(w, img, webp.Options{Quality: 95, Lossless: lossless}) })
}

func asGIF(t *testing.T, size image.Point, frames ...*image.Paletted) []byte {
	return written(t, func(w io.Writer) error {
		return gif.EncodeAll(w, &gif.GIF{
			Image: frames, Delay: make([]int, len(frames)), Config: image.Config{Width: size.X, Height: size.Y},
		})
	})
}

func paletted(q quarters, bounds image.Rectangle) *image.Paletted {
	img := image.NewPaletted(bounds, append(slices.Clone(palette.WebSafe), color.NRGBA{}))
	q.on(img)
	return img
}

// withChunk adds a chunk to a PNG, after its header.
func withChunk(file []byte, name string, body []byte) []byte {
	const header = 33
	named := append([]byte(name), body...)
	length, checksum := binary.BigEndian.AppendUint32(nil, uint32(len(body))), binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(named))
	return slices.Concat(file[:header], length, named, checksum, file[header:])
}

// withSegment adds an application segment to a JPEG.
func withSegment(file []byte, app byte, body []byte) []byte {
	return slices.Concat(file[:2], binary.BigEndian.AppendUint16([]byte{0xff, 0xe0 + app}, uint16(len(body)+2)), body, file[2:])
}

// exif returns EXIF data that holds an orientation and a secret.
func exif(orientation byte) []byte {
	return slices.Concat([]byte("MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"), []byte{orientation, 0, 0, 0, 0, 0, 0}, []byte("secret"))
}
