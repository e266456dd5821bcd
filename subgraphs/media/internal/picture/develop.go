package picture

import (
	"context"
	"fmt"
	"image"
	"io"
	"strconv"

	"github.com/kovidgoyal/imaging"

	"tidings/subgraphs/media/internal/ffmpeg"
	"tidings/subgraphs/media/internal/filetype"
)

// Below this, starting FFmpeg takes longer than decoding a JPEG here.
const worthFFmpeg = 1_500_000

// An original is a file whose headers have been read.
type original struct {
	Info
	src    *source
	ffmpeg *ffmpeg.Program
	boxed  *boxed // Nil for a filetype.Plain one.
}

func openOriginal(ctx context.Context, program *ffmpeg.Program, file io.ReadSeeker) (*original, error) {
	info, err := Inspect(file)
	if err != nil {
		return nil, err
	}
	p := &original{Info: info, src: &source{file: file}, ffmpeg: program}
	if info.Type.Family != filetype.Plain {
		if err := p.src.blame(p.openBoxed(ctx)); err != nil {
			p.close()
			return nil, err
		}
	}
	return p, nil
}

func (p *original) close() {
	if p.boxed != nil {
		_ = p.boxed.job.Close() // A later Job sweeps up what is left.
	}
}

// develop returns the picture upright, in sRGB and at the given size. It shrinks first, so that the
// other steps cost the same for any camera.
func (p *original) develop(ctx context.Context, size image.Point) (pixels *image.NRGBA, err error) {
	defer func() {
		if recover() != nil { // The same file would panic again, so a retry is no use.
			err = p.Type.Damaged()
		}
		err = p.src.blame(err)
	}()
	if p.boxed != nil {
		return p.developBoxed(ctx, size)
	}
	stored, profile := image.Pt(p.orientation.size(size.X, size.Y)), p.profile
	img := p.quickly(ctx, stored)
	if img == nil {
		if img, err = codecFor(p.Type.Name).decode(p.src.fromStart()); err != nil {
			return nil, p.Type.Damaged()
		}
	}
	if p.inks { // Shrinking would lose the channels that its profile is for.
		img, profile = toSRGB(img, profile), nil
	}
	return imaging.AsNRGBA(p.orientation.apply(toSRGB(shrink(img, stored), profile))), context.Cause(ctx)
}

// quickly has FFmpeg decode and shrink a large JPEG. At any doubt it returns nil, so that whether a
// file is damaged does not depend on what is installed.
func (p *original) quickly(ctx context.Context, size image.Point) image.Image {
	if p.ffmpeg == nil || p.Type.Name != "JPEG" || p.inks || p.Width*p.Height < worthFFmpeg {
		return nil
	}
	job, err := p.ffmpeg.Start(p.src.fromStart())
	if err != nil {
		return nil
	}
	defer job.Close()
	halvings := 0 // The decoder can skip detail. A third more than is needed keeps the result sharp.
	for width, _ := p.orientation.size(p.Width, p.Height); halvings < 3 && width>>(halvings+1) >= size.X*4/3; {
		halvings++
	}
	err = job.Run(ctx, nil, []string{"-noautorotate", "-err_detect", "explode", "-lowres", strconv.Itoa(halvings)}, ffmpeg.From(p.Type.Demuxer, ffmpeg.Input),
		[]string{"-vf", fmt.Sprintf("scale=%d:%d:flags=%s,format=rgba", size.X, size.Y, exactScaling), "-frames:v", "1", "-f", "rawvideo", "pixels"})
	pixels, _ := job.Read("pixels")
	if err != nil || job.Complaints != "" || len(pixels) != 4*size.X*size.Y {
		return nil
	}
	return &image.NRGBA{Pix: pixels, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}

// exactScaling keeps FFmpeg's scaler from darkening colours as it rounds.
const exactScaling = "bicubic+accurate_rnd+full_chroma_int"

func shrink(img image.Image, size image.Point) *image.NRGBA {
	if img.Bounds().Size() != size {
		img = imaging.Resize(img, size.X, size.Y, imaging.CatmullRom)
	}
	return imaging.AsNRGBA(img)
}
