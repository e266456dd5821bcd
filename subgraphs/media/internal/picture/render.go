package picture

import (
	"context"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/subgraphs/media/internal/ffmpeg"
)

const (
	// sharedPixels is how many pixels may be decoded at once. A larger picture is rendered alone.
	sharedPixels = 32_000_000
	timeLimit    = 5 * time.Minute
)

// Renderer makes renditions, in bounded memory however many callers it has.
type Renderer struct {
	ffmpeg *ffmpeg.Program
	pixels *semaphore.Weighted
}

// NewRenderer returns a Renderer. The program may be nil.
func NewRenderer(program *ffmpeg.Program) *Renderer {
	return &Renderer{ffmpeg: program, pixels: semaphore.NewWeighted(sharedPixels)}
}

// Set is what has been made of a picture.
type Set struct {
	Width, Height int // As displayed.
	Renditions    []Rendition
	Summary
}

// Render returns a still picture's renditions, narrowest first. Those wider than phones need are
// only described, for RenderLater.
func (r *Renderer) Render(ctx context.Context, file io.ReadSeeker) (set Set, err error) {
	err = r.open(ctx, file, func(ctx context.Context, p *original) error {
		sizes := ladder(p.Width, p.Height)
		ahead := slices.DeleteFunc(slices.Clone(sizes), func(size image.Point) bool { return size.X > aheadWidth })
		pixels, err := p.develop(ctx, ahead[0])
		if err != nil {
			return err
		}
		set, err = r.Ladder(ctx, pixels)
		set.Width, set.Height = p.Width, p.Height
		if err == nil && len(ahead) < len(sizes) {
			set.Renditions = append(set.Renditions, promise(set.Renditions, sizes[0])...)
		}
		return err
	})
	return set, err
}

// promise describes a larger rung in the formats of the largest that has been made.
func promise(made []Rendition, size image.Point) (later []Rendition) {
	for _, r := range made {
		if r.Width == made[len(made)-1].Width && r.Format != device.AVIF {
			later = append(later, Rendition{
				Format: r.Format, Width: size.X, Height: size.Y, Alpha: r.Alpha, Estimate: len(r.Data) * size.X * size.Y / (r.Width * r.Height),
			})
		}
	}
	return later
}

// RenderLater makes a rendition that Render has described.
func (r *Renderer) RenderLater(ctx context.Context, file io.ReadSeeker, size image.Point, format device.Format) (data []byte, err error) {
	err = r.open(ctx, file, func(ctx context.Context, p *original) error {
		pixels, err := p.develop(ctx, size)
		if err != nil {
			return err
		}
		made, err := r.encode(ctx, pixels, []Rendition{{Format: format, Width: size.X, Height: size.Y}})
		if err == nil {
			data = made[0].Data
		}
		return err
	})
	return data, err
}

// Ladder returns the renditions of pixels that are upright, in sRGB, and no larger than they need be.
func (r *Renderer) Ladder(ctx context.Context, pixels *image.NRGBA) (Set, error) {
	size, alpha := pixels.Rect.Size(), !pixels.Opaque()
	var wanted []Rendition
	for _, rung := range slices.Backward(ladder(size.X, size.Y)) {
		formats := []device.Format{device.WebP, device.JPEG}
		if alpha {
			formats = append(formats, device.PNG)
		} else if rung.X > thumbWidth && rung.X <= avifWidth && writesAVIF(r.ffmpeg) {
			formats = append(formats, device.AVIF)
		}
		for _, format := range formats {
			wanted = append(wanted, Rendition{Format: format, Width: rung.X, Height: rung.Y, Alpha: alpha && format != device.JPEG})
		}
	}
	made, err := r.encode(ctx, pixels, wanted)
	if err != nil {
		return Set{}, err
	}
	summary, err := summarise(pixels)
	return Set{Width: size.X, Height: size.Y, Renditions: withoutUselessAVIF(made), Summary: summary}, err
}

// withoutUselessAVIF keeps one only if it is a twentieth lighter than the WebP of its size.
func withoutUselessAVIF(made []Rendition) []Rendition {
	webp := map[int]int{}
	for _, r := range made {
		if r.Format == device.WebP {
			webp[r.Width] = len(r.Data)
		}
	}
	return slices.DeleteFunc(made, func(r Rendition) bool { return r.Format == device.AVIF && len(r.Data)*20 > webp[r.Width]*19 })
}

// open gives work the picture once there is room for it, and a limited time from then.
func (r *Renderer) open(ctx context.Context, file io.ReadSeeker, work func(context.Context, *original) error) error {
	p, err := openOriginal(ctx, r.ffmpeg, file)
	if err != nil {
		return err
	}
	defer p.close()
	weight := int64(min(p.Width*p.Height*max(p.Frames, 1), sharedPixels))
	if err := r.pixels.Acquire(ctx, weight); err != nil {
		return fmt.Errorf("wait for room to render: %w", err)
	}
	defer r.pixels.Release(weight)
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fault.New(fault.LimitExceeded, "converting the picture took longer than %v", timeLimit))
	defer cancel()
	return work(ctx, p)
}
