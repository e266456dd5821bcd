package picture

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"strings"

	"tidings/internal/device"
	"tidings/subgraphs/media/internal/ffmpeg"
)

func writesAVIF(program *ffmpeg.Program) bool {
	return program.Encodes("libwebp") && program.Encodes("libaom-av1") && program.Major() >= 6
}

// encodeWithFFmpeg fills in opaque renditions, all in one run.
func encodeWithFFmpeg(ctx context.Context, program *ffmpeg.Program, pixels *image.NRGBA, wanted []Rendition) error {
	job, err := program.Start(bytes.NewReader(pixels.Pix))
	if err != nil {
		return err
	}
	defer job.Close()
	input := strings.Fields(fmt.Sprintf("-pixel_format rgb0 -video_size %dx%d", pixels.Rect.Dx(), pixels.Rect.Dy()))
	if err := job.Run(ctx, nil, input, ffmpeg.From("rawvideo", ffmpeg.Input), encoderArguments(wanted)); err != nil {
		return err
	}
	for i := range wanted {
		if wanted[i].Data, err = job.Read(wanted[i].Name()); err != nil {
			return err
		}
	}
	return nil
}

// encoderArguments leaves RGB once, for JPEG's full-range YUV, and derives every rendition from that.
func encoderArguments(wanted []Rendition) []string {
	var labels, scalers, outputs strings.Builder
	for i, r := range wanted {
		levels, encoder := "pc", fmt.Sprintf("-c:v mjpeg -q:v %d", map[bool]int{false: 5, true: 8}[r.light()])
		switch r.Format {
		case device.WebP:
			levels, encoder = "tv", fmt.Sprintf("-c:v libwebp -quality %d", r.quality())
		case device.AVIF: // At about WebP's SSIM.
			levels, encoder = "tv", fmt.Sprintf("-c:v libaom-av1 -usage allintra -still-picture 1 -threads 1 -cpu-used 6 -crf %d", map[bool]int{false: 27, true: 31}[r.light()])
		}
		fmt.Fprintf(&labels, "[in%d]", i)
		fmt.Fprintf(&scalers, ";[in%d]scale=%d:%d:flags=%s:in_range=pc:out_range=%s,format=yuv420p,setsar=1,", i, r.Width, r.Height, exactScaling, levels)
		fmt.Fprintf(&scalers, "setparams=range=%s:colorspace=bt470bg:color_primaries=bt709:color_trc=iec61966-2-1[out%d]", levels, i)
		fmt.Fprintf(&outputs, " -map [out%d] %s -bitexact %s", i, encoder, r.Name())
	}
	graph := fmt.Sprintf("[0]scale=flags=%s:out_color_matrix=bt470:out_range=pc,format=yuv420p,split=%d%s%s", exactScaling, len(wanted), &labels, &scalers)
	return append([]string{"-filter_complex", graph}, strings.Fields(outputs.String())...)
}
