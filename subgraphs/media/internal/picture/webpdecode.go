package picture

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"image/draw"
	"io"
	"math"

	libwebp "github.com/gen2brain/webp"
	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

func webpMetadata(r *bufio.Reader) (found metadata, err error) {
	_, chunks, err := riff.NewReader(r)
	if err != nil {
		return found, err
	}
	for {
		name, length, body, err := chunks.Next()
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		switch string(name[:]) {
		case "ANMF":
			found.frames++
		case "EXIF":
			found.exif, err = readChunk(body, int64(length), 0)
		case "ICCP":
			found.profile, err = readChunk(body, int64(length), 0)
		}
		if err != nil {
			return found, err
		}
	}
}

// decodeWebP mends the decoder's colours. Lossy WebP has the narrow range of video, and image.YCbCr
// the full range of JPEG, so without this black is grey and every colour is dull.
func decodeWebP(r io.Reader) (image.Image, error) {
	var head bytes.Buffer
	img, err := webp.Decode(io.TeeReader(r, &head))
	if err != nil { // That decoder cannot read an animation of one frame.
		return libwebp.Decode(io.MultiReader(&head, r))
	}
	switch lossy := img.(type) {
	case *image.YCbCr:
		widenRange(lossy)
	case *image.NYCbCrA:
		widenRange(&lossy.YCbCr)
		// The imaging module misreads this type.
		plain := image.NewNRGBA(lossy.Rect)
		draw.Draw(plain, plain.Rect, lossy, lossy.Rect.Min, draw.Src)
		img = plain
	}
	return img, err
}

func widenRange(img *image.YCbCr) {
	stretch(img.Y, 16, 219, 0)
	stretch(img.Cb, 128, 224, 128)
	stretch(img.Cr, 128, 224, 128)
}

// stretch scales samples from span steps to 255, and moves their origin.
func stretch(samples []uint8, from, span, to float64) {
	var table [256]uint8
	for i := range table {
		table[i] = uint8(min(max(math.Round((float64(i)-from)*255/span+to), 0), 255))
	}
	for i, sample := range samples {
		samples[i] = table[sample]
	}
}
