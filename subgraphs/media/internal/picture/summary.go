package picture

import (
	"fmt"
	"image"
	"slices"

	"github.com/bbrks/go-blurhash"
	"github.com/kovidgoyal/imaging"
)

// Summary is what a client can show of a picture before it has fetched any of it.
type Summary struct {
	BlurHash string
	Colour   string // As #rrggbb.
}

func summarise(pixels *image.NRGBA) (Summary, error) {
	const side = 32
	// Sampling first spares reading every pixel for so few.
	small := shrink(imaging.Resize(pixels, 4*side, 4*side, imaging.NearestNeighbor), image.Pt(side, side))
	across, down := 4, 3
	if pixels.Rect.Dy() > pixels.Rect.Dx() {
		across, down = down, across
	}
	hash, err := blurhash.Encode(across, down, onWhite(small))
	return Summary{hash, dominant(small)}, err
}

// dominant returns the mean of the commonest of 64 ranges of colour. The mean of all would be brown.
func dominant(pixels *image.NRGBA) string {
	type bucket struct{ red, green, blue, weight int }
	var buckets [64]bucket
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		r, g, b, a := int(pixel[0]), int(pixel[1]), int(pixel[2]), int(pixel[3])
		in := &buckets[r>>6<<4|g>>6<<2|b>>6]
		*in = bucket{in.red + r*a, in.green + g*a, in.blue + b*a, in.weight + a}
	}
	top := slices.MaxFunc(buckets[:], func(a, b bucket) int { return a.weight - b.weight })
	if top.weight == 0 {
		return "#ffffff"
	}
	return fmt.Sprintf("#%02x%02x%02x", top.red/top.weight, top.green/top.weight, top.blue/top.weight)
}
