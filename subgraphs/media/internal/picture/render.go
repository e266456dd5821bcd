package picture

import (
	"context"
	"image"
	"io"
	"slices"

	"github.com/kovidgoyal/imaging"
	"golang.org/x/sync/semaphore"
)

// sharedPixels is how many pixels may be decoded at once. A larger picture is rendered alone.
const sharedPixels = 32_000_000

// Renderer makes renditions, in bounded memory however many callers it has.
type Renderer struct{ pixels *semaphore.Weighted }

// NewRenderer returns a Renderer.
func NewRenderer() *Renderer { return &Renderer{pixels: semaphore.NewWeighted(sharedPixels)} }

// Render returns a picture's renditions, narrowest first.
func (r *Renderer) Render(ctx context.Context, file io.ReadSeeker) ([]Rendition, error) {
	info, err := Inspect(file)
	if err != nil {
		return nil, err
	}
	weight := int64(min(info.Width*info.Height, sharedPixels))
	if err := r.pixels.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	defer r.pixels.Release(weight)

	sizes, src := ladder(info.Width, info.Height), &source{file: file}
	img, err := develop(src.fromStart(), info, sizes[0])
	if err := src.blame(err); err != nil {
		return nil, err
	}
	var renditions []Rendition
	alpha := !img.Opaque()
	for _, size := range sizes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		img = shrink(img, size)
		rung, err := encode(img, alpha)
		if err != nil {
			return nil, err
		}
		renditions = slices.Concat(rung, renditions)
	}
	return renditions, nil
}

// develop returns a picture upright, in sRGB and at the given size. It shrinks first, so that the
// other steps cost the same for any camera.
func develop(file io.Reader, info Info, size image.Point) (_ *image.NRGBA, err error) {
	defer func() {
		if recover() != nil { // The same file would panic again, so a retry is no use.
			err = info.codec.damaged()
		}
	}()
	img, err := info.codec.decode(file)
	if err != nil {
		return nil, info.codec.damaged()
	}
	profile := info.profile
	if _, inks := img.(*image.CMYK); inks { // Shrinking would lose the channels that its profile is for.
		img, profile = toSRGB(img, profile), nil
	}
	img = shrink(img, image.Pt(info.orientation.size(size.X, size.Y)))
	return imaging.AsNRGBA(info.orientation.apply(toSRGB(img, profile))), nil
}

func shrink(img image.Image, size image.Point) *image.NRGBA {
	if img.Bounds().Size() != size {
		img = imaging.Resize(img, size.X, size.Y, imaging.CatmullRom)
	}
	return imaging.AsNRGBA(img)
}
