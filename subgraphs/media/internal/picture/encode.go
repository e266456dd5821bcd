package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"strconv"
	"strings"

	"tidings/internal/device"
)

// Rendition is a picture in one size and format.
type Rendition struct {
	Format        device.Format
	Width, Height int
	Alpha         bool // Whether it has transparent pixels.
	Data          []byte
	// Estimate stands in for the Data of one that is yet to be made, and is about its length.
	Estimate int
}

// Name tells a rendition from the others of its picture, as in 360.webp.
func (r Rendition) Name() string {
	return strconv.Itoa(r.Width) + "." + strings.ToLower(string(r.Format))
}

func (r Rendition) size() image.Point { return image.Pt(r.Width, r.Height) }

// light reports whether it is the rung for the slowest links. The one below is for avatars on any link.
func (r Rendition) light() bool { return r.Width <= lightWidth && r.Width > thumbWidth }

func (r Rendition) tooHeavy() bool { return r.Width <= lightWidth && len(r.Data) > LightBytes }

// quality is on the scale of libjpeg and libwebp.
func (r Rendition) quality() int {
	if r.light() {
		return 56
	}
	return map[device.Format]int{device.WebP: 72, device.JPEG: 78}[r.Format]
}

// encode fills in renditions, given narrowest first. The encoders are given pixels only, so no
// metadata of the original can reach one.
func (r *Renderer) encode(ctx context.Context, pixels *image.NRGBA, wanted []Rendition) (made []Rendition, err error) {
	if pixels.Opaque() && r.ffmpeg.Encodes("libwebp") {
		if err := encodeWithFFmpeg(ctx, r.ffmpeg, pixels, wanted); err != nil {
			return nil, err
		}
	}
	for _, rendition := range slices.Backward(wanted) {
		if rendition.Format != device.AVIF && (rendition.Data == nil || rendition.tooHeavy()) {
			pixels = shrink(pixels, rendition.size())
			err = rendition.encode(pixels)
		}
		if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, context.Cause(ctx))
		}
		made = slices.Insert(made, 0, rendition)
	}
	return made, nil
}

// encode works at the rendition's quality, or as far below it as a light rung needs.
func (r *Rendition) encode(pixels *image.NRGBA) (err error) {
	const step, lowest = 12, 8
	for quality := r.quality(); ; quality -= step {
		var data bytes.Buffer
		switch r.Format {
		case device.WebP:
			err = encodeWebP(&data, pixels, quality)
		case device.JPEG:
			err = jpeg.Encode(&data, onWhite(pixels), &jpeg.Options{Quality: quality})
		default:
			err = png.Encode(&data, pixels)
		}
		if r.Data = data.Bytes(); err != nil || !r.tooHeavy() || quality-step < lowest {
			return err
		}
	}
}

// onWhite returns the picture without transparency, in the type that the JPEG encoder is fast on.
func onWhite(pixels *image.NRGBA) *image.RGBA {
	if pixels.Opaque() {
		return &image.RGBA{Pix: pixels.Pix, Stride: pixels.Stride, Rect: pixels.Rect}
	}
	flat := image.NewRGBA(pixels.Rect)
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, pixels, pixels.Rect.Min, draw.Over)
	return flat
}
