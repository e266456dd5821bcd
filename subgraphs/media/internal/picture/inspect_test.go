package picture_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/fault"
	"tidings/subgraphs/media/internal/picture"
)

func TestRefusalsNameTheirCause(t *testing.T) {
	frame := paletted(quarters{red, green, black, white}, image.Rect(0, 0, 64, 64))
	pngFile, gifFile, webpFile := asPNG(t, frame), asGIF(t, frame.Rect.Max, frame), asWebP(t, frame, false)
	vast := slices.Clone(gifFile)
	binary.LittleEndian.PutUint32(vast[6:], 10_001<<16|11_000)
	for want, file := range map[string]string{
		"empty":                 "",
		"not a picture":         "<svg xmlns='http://www.w3.org/2000/svg'/>",
		"a sound recording":     "\x00\x00\x00\x14ftypM4A \x00\x00\x00\x00M4A ",
		"send the bare file":    "--x\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n",
		"11000 by 10001 pixels": string(vast),
		"1 by 70000 pixels":     string(asPNG(t, image.NewGray(image.Rect(0, 0, 1, 70_000)))),
		"JPEG file cannot be":   "\xff\xd8\xff\xe0",
		"PNG file cannot be":    string(pngFile[:len(pngFile)-20]),
		"GIF file cannot be":    string(gifFile[:len(gifFile)-20]),
		"WebP file cannot be":   string(webpFile[:len(webpFile)-20]),
	} {
		_, err := picture.Inspect(bytes.NewReader([]byte(file)))
		require.Error(t, err, want)
		assert.Contains(t, fault.Public(err).Message, want)
	}
}

// flakyFile fails after a number of calls to Read.
type flakyFile struct {
	*bytes.Reader
	reads int
}

var errOutage = errors.New("outage")

func (f *flakyFile) Read(p []byte) (int, error) {
	if f.reads--; f.reads < 0 {
		return 0, errOutage
	}
	return f.Reader.Read(p)
}

func TestAnOutageAtAnyPointIsNotBlamedOnTheFile(t *testing.T) {
	file := asJPEG(t, image.NewGray(image.Rect(0, 0, 16, 16)))
	for reads := 0; ; reads++ {
		_, err := picture.NewRenderer(nil).Render(t.Context(), &flakyFile{bytes.NewReader(file), reads})
		if err == nil {
			assert.Positive(t, reads)
			return
		}
		require.ErrorIs(t, err, errOutage)
	}
}
