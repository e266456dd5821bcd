package picture

import (
	"image"
	"math"
)

// Renditions up to lightWidth give up quality until they fit in LightBytes, which a 2G link carries
// in about four seconds.
const (
	lightWidth = 360
	LightBytes = 30_000
)

const (
	thumbWidth = 160
	// AVIF takes several times as long to encode as WebP, so it is kept for the rungs that slow links get.
	avifWidth = 720
	// Wider rungs are for large screens only, and are made when one asks.
	aheadWidth = 1080
	// A rung holds as many pixels as a picture this many times taller than wide, so that a taller
	// one gets narrower rather than ever heavier.
	tallest = 2.5
	// mostPixels bounds the top rung, on which most of the encoding time goes.
	mostPixels = 3_200_000
	// maxHeight is WebP's.
	maxHeight = 16383
)

// ladder returns the sizes of a picture's renditions, widest first. None is larger than the picture,
// and no two have the same width.
func ladder(width, height int) []image.Point {
	w, h := float64(width), float64(height)
	var sizes []image.Point
	for _, rung := range []float64{1920, aheadWidth, avifWidth, lightWidth, thumbWidth} {
		pixels := min(rung*rung*tallest, mostPixels)
		scale := min(1, rung/w, math.Sqrt(pixels/(w*h)), maxHeight/h)
		size := image.Pt(max(1, int(math.Round(w*scale))), max(1, int(math.Round(h*scale))))
		if len(sizes) == 0 || size.X < sizes[len(sizes)-1].X {
			sizes = append(sizes, size)
		}
	}
	return sizes
}
