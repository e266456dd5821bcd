package picture

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strconv"
	"strings"

	"github.com/kovidgoyal/imaging"

	"tidings/subgraphs/media/internal/ffmpeg"
)

// boxed is a HEIC or AVIF picture, which only FFmpeg reads.
type boxed struct {
	job    *ffmpeg.Job
	stream ffmpeg.Stream // Its pixels, or one tile of them.
	input  string        // The start of a filter graph that gives the whole picture.
}

func (p *original) openBoxed(ctx context.Context) error {
	if err := p.ffmpeg.Require(p.Type.Name); err != nil {
		return err
	}
	job, err := p.ffmpeg.Start(p.src.fromStart())
	if err != nil {
		return err
	}
	p.boxed = &boxed{job: job}
	probe, err := job.Probe(ctx, p.Type.Demuxer, ffmpeg.Input)
	if err != nil {
		return p.explain(err)
	}
	p.boxed.choose(probe)
	if p.Width, p.Height = p.boxed.stream.Displayed(); p.Width <= 0 || p.Height <= 0 {
		return p.explain(ffmpeg.ErrRefused)
	}
	return checkSize(p.Width, p.Height)
}

// choose finds the main picture among the thumbnails, depth maps and gain maps.
func (b *boxed) choose(probe ffmpeg.Probe) {
	for _, group := range probe.Groups {
		if group.Disposition.Default == 1 && len(group.Components) > 0 && len(group.Streams) > 0 {
			b.stream, b.input = group.Streams[0], fmt.Sprintf("[0:g:%d]", group.Index)
			b.stream.Frame = group.Components[0]
			return
		}
	}
	b.stream, _ = probe.Main("video")
	b.input = b.stream.Label()
	for _, other := range probe.Streams {
		if other.Index != b.stream.Index && strings.HasPrefix(other.Pixels, "gray") && !strings.Contains(other.Tags.Title, "Map") &&
			other.Width == b.stream.Width && other.Height == b.stream.Height {
			b.input = fmt.Sprintf("%sformat=rgba[colour];[colour]%salphamerge,", b.stream.Label(), other.Label())
		}
	}
}

// developBoxed gets the picture as a PNG, since that brings its ICC profile along.
func (p *original) developBoxed(ctx context.Context, size image.Point) (_ *image.NRGBA, err error) {
	b, colours := p.boxed, ""
	if !b.stream.HasProfile() {
		if colours, err = b.job.ToSRGB(b.stream); err != nil {
			return nil, err
		}
	}
	graph := fmt.Sprintf("%sscale=%d:%d:flags=%s,%sformat=rgba[out]", b.input, size.X, size.Y, exactScaling, colours)
	err = b.job.Run(ctx, nil, []string{"-max_pixels", strconv.Itoa(maxPixels), "-xerror"}, ffmpeg.From(p.Type.Demuxer, ffmpeg.Input),
		[]string{"-filter_complex", graph}, strings.Fields("-map [out] -frames:v 1 -compression_level 0 out.png"))
	if err != nil {
		return nil, p.explain(err)
	}
	file, _ := b.job.Read("out.png") // A file that is cut short gives none.
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, p.explain(ffmpeg.ErrRefused)
	}
	found, _ := pngMetadata(bufio.NewReader(bytes.NewReader(file)))
	return imaging.AsNRGBA(toSRGB(img, found.profile)), nil
}

func (p *original) explain(err error) error {
	if errors.Is(err, ffmpeg.ErrRefused) {
		return cmp.Or(p.ffmpeg.TooOld(p.Type.Name), p.Type.Damaged())
	}
	return err
}
