package picture

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"io"
	"slices"
	"time"

	"github.com/gen2brain/webp"
	"github.com/kovidgoyal/imaging"

	"tidings/internal/device"
	"tidings/internal/fault"
)

// maxAnimatedPixels counts every frame, since all are in memory at once.
const maxAnimatedPixels = 60_000_000

// Animation is what can be made of a moving GIF, PNG or WebP without FFmpeg.
type Animation struct {
	Set     // Its first frame.
	Seconds float64
	Loops   []Rendition // An animated WebP, and an animated PNG for devices that lack WebP.
}

// Animate converts a moving filetype.Plain picture.
func (r *Renderer) Animate(ctx context.Context, file io.ReadSeeker) (a Animation, err error) {
	err = r.open(ctx, file, func(ctx context.Context, p *original) error {
		if p.Width*p.Height*p.Frames > maxAnimatedPixels {
			return fault.New(fault.LimitExceeded, "the frames hold more than %d megapixels in all, which is the limit until this server's operator installs a current FFmpeg",
				maxAnimatedPixels/1_000_000)
		}
		movie, err := p.decodeFrames()
		if err = p.src.blame(err); err != nil {
			return err
		}
		sizes := ladder(p.Width, p.Height)
		size := sizes[slices.IndexFunc(sizes, func(size image.Point) bool { return size.X <= lightWidth })]
		for _, frame := range movie.Frames {
			if frame.Delay < 20*time.Millisecond { // As browsers take it.
				frame.Delay = 100 * time.Millisecond
			}
			frame.Image = shrink(frame.Image, size)
			a.Seconds += frame.Delay.Seconds()
		}
		if a.Set, err = r.Ladder(ctx, imaging.AsNRGBA(movie.Frames[0].Image)); err != nil {
			return err
		}
		a.Width, a.Height = p.Width, p.Height
		var pngData bytes.Buffer
		if err := movie.EncodeAsPNG(&pngData); err != nil {
			return err
		}
		webpData, err := animatedWebP(ctx, movie.Frames, size)
		a.Loops = []Rendition{
			{Format: device.WebP, Width: size.X, Height: size.Y, Data: webpData}, {Format: device.PNG, Width: size.X, Height: size.Y, Data: pngData.Bytes()},
		}
		return err
	})
	return a, err
}

// decodeFrames returns frames that each cover the whole picture, and nothing else of the file.
func (p *original) decodeFrames() (movie *imaging.Image, err error) {
	movie = new(imaging.Image)
	defer func() {
		if recover() != nil || err != nil || len(movie.Frames) == 0 {
			err = p.Type.Damaged()
		}
	}()
	add := func(img image.Image, delay time.Duration) {
		movie.Frames = append(movie.Frames, &imaging.Frame{Number: uint(len(movie.Frames) + 1), Image: img, Delay: delay, Replace: true})
	}
	if p.Type.Name == "WebP" { // The imaging module misreads a lossy one's colours.
		decoded, err := webp.DecodeAll(p.src.fromStart())
		if err != nil {
			return movie, err
		}
		for i, img := range decoded.Image {
			if rgba, ok := img.(*image.RGBA); ok { // Its pixels are not premultiplied, whatever the type says.
				img = (*image.NRGBA)(rgba)
			}
			add(img, time.Duration(decoded.Delay[i])*time.Millisecond)
		}
		return movie, nil
	}
	decoded, _, err := imaging.DecodeAll(p.src.fromStart(), imaging.Backends(imaging.GO_IMAGE))
	if err != nil {
		return movie, err
	}
	decoded.Coalesce()
	for _, frame := range decoded.Frames {
		add(frame.Image, frame.Delay)
	}
	return movie, nil
}

// animatedWebP encodes each frame as a still, and joins them as the WebP container specification says.
func animatedWebP(ctx context.Context, frames []*imaging.Frame, size image.Point) ([]byte, error) {
	const hasAlpha, isAnimated, noBlending, quality = 0x10, 0x02, 0x02, 50
	u24 := func(n int) []byte { return []byte{byte(n), byte(n >> 8), byte(n >> 16)} }
	chunk := func(name string, parts ...[]byte) []byte {
		body := slices.Concat(parts...)
		return slices.Concat(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(body))), body, make([]byte, len(body)%2))
	}
	extent := slices.Concat(u24(size.X-1), u24(size.Y-1))
	chunks := [][]byte{[]byte("WEBP"), chunk("VP8X", []byte{hasAlpha | isAnimated, 0, 0, 0}, extent), chunk("ANIM", make([]byte, 6))}
	for _, frame := range frames {
		var still bytes.Buffer
		if err := cmp.Or(context.Cause(ctx), encodeWebP(&still, imaging.AsNRGBA(frame.Image), quality)); err != nil {
			return nil, err
		}
		pixels := still.Bytes()[len("RIFF....WEBP"):]
		if bytes.HasPrefix(pixels, []byte("VP8X")) {
			pixels = pixels[len(chunks[1]):]
		}
		chunks = append(chunks, chunk("ANMF", u24(0), u24(0), extent, u24(int(frame.Delay.Milliseconds())), []byte{noBlending}, pixels))
	}
	return chunk("RIFF", chunks...), nil
}
