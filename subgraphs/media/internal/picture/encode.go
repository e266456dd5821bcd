package picture

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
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
}

// Name tells a rendition from the others of its picture, as in 360.webp.
func (r Rendition) Name() string {
	return strconv.Itoa(r.Width) + "." + strings.ToLower(string(r.Format))
}

const (
	webpQuality, jpegQuality   = 72, 78
	qualityStep, lowestQuality = 12, 20
)

// encode returns one rung in each format. The encoders are given pixels only, so no metadata of the
// original can reach a rendition.
func encode(pixels *image.NRGBA, alpha bool) ([]Rendition, error) {
	size, flat := pixels.Rect.Size(), onWhite(pixels, alpha)
	webpData, err := lossy(size, webpQuality, func(w io.Writer, quality int) error {
		return encodeWebP(w, pixels, quality)
	})
	if err != nil {
		return nil, err
	}
	jpegData, err := lossy(size, jpegQuality, func(w io.Writer, quality int) error {
		return jpeg.Encode(w, flat, &jpeg.Options{Quality: quality})
	})
	if err != nil {
		return nil, err
	}
	renditions := []Rendition{
		{Format: device.WebP, Width: size.X, Height: size.Y, Alpha: alpha, Data: webpData},
		{Format: device.JPEG, Width: size.X, Height: size.Y, Data: jpegData},
	}
	if !alpha {
		return renditions, nil
	}
	var pngData bytes.Buffer
	err = png.Encode(&pngData, pixels)
	return append(renditions, Rendition{Format: device.PNG, Width: size.X, Height: size.Y, Alpha: true, Data: pngData.Bytes()}), err
}

// lossy encodes at the given quality, or as far below it as a light rung needs.
func lossy(size image.Point, quality int, write func(w io.Writer, quality int) error) ([]byte, error) {
	for ; ; quality -= qualityStep {
		var data bytes.Buffer
		err := write(&data, quality)
		if err != nil || size.X > lightWidth || data.Len() <= LightBytes || quality-qualityStep < lowestQuality {
			return data.Bytes(), err
		}
	}
}

// onWhite returns the picture without transparency, in the type that the JPEG encoder is fast on.
func onWhite(pixels *image.NRGBA, alpha bool) *image.RGBA {
	if !alpha {
		return &image.RGBA{Pix: pixels.Pix, Stride: pixels.Stride, Rect: pixels.Rect}
	}
	flat := image.NewRGBA(pixels.Rect)
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, pixels, pixels.Rect.Min, draw.Over)
	return flat
}
