package movie

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"strconv"
	"strings"

	"tidings/subgraphs/media/internal/ffmpeg"
)

const (
	segmentSeconds = 4
	loopWidth      = 360
	posterFile     = "poster.rgba"
	loopFile       = "loop.webp"
)

func (r rung) name() string { return strconv.Itoa(r.lines) + "p" }
func (r rung) mp4() string  { return r.name() + ".mp4" }

func (s source) top() rung { return s.rungs[len(s.rungs)-1] }

// loops reports whether an animated WebP is made, for devices that play no video.
func (s source) loops() bool { return s.animation() && s.Encodes("libwebp_anim") }

func (s source) loopSize() image.Point {
	size := s.top().size
	width := min(size.X, loopWidth)
	return image.Pt(width, max(1, size.Y*width/size.X))
}

// encode decodes the file once, and writes every MP4 and the poster.
func (s source) encode(ctx context.Context, progress func(seconds float64)) error {
	graph, err := s.filters()
	if err != nil {
		return err
	}
	// A file that does not say how long it is gets cut just past the limit, and is then refused.
	args := [][]string{
		{"-max_pixels", strconv.Itoa(maxPixels), "-threads", "4", "-t", strconv.Itoa(MaxSeconds + 2)}, ffmpeg.From(s.Demuxer, ffmpeg.Input),
		{"-filter_complex", graph},
	}
	for _, r := range s.rungs {
		args = append(args, s.mp4Output(r))
	}
	args = append(args, strings.Fields("-map [poster] -frames:v 1 -f rawvideo "+posterFile))
	if s.loops() {
		args = append(args, strings.Fields("-map [loop] -map_metadata -1 -c:v libwebp_anim -quality 60 -loop 0 "+loopFile))
	}
	return s.Run(ctx, progress, args...)
}

// filters shrinks the picture to the top rung first, so that the rest costs the same for any camera.
func (s source) filters() (string, error) {
	colours, err := s.ToSRGB(s.video)
	fps := func(most float64) string {
		return fmt.Sprintf("fps=%.4f:eof_action=pass", min(max(cmp.Or(float64(s.video.Rate), most), 1), most))
	}
	var graph strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&graph, format, args...) }

	add("%s", s.video.Label())
	if s.video.FieldOrder == "tt" || s.video.FieldOrder == "bb" || s.video.FieldOrder == "tb" || s.video.FieldOrder == "bt" {
		add("yadif,")
	}
	add("%s,sidedata=delete,%s", fps(s.top().fps), s.holdLastFrame())
	if s.animation() {
		size := s.loopSize()
		if add("format=rgba,"); s.loops() {
			add("split[l][m];[l]%s,scale=%d:%d,setsar=1[loop];[m]", fps(15), size.X, size.Y)
		}
		add("split[a][b];[a]lutrgb=r=255:g=255:b=255:a=255[white];[white][b]overlay=format=rgb,") // drawbox crashes FFmpeg 5 here.
	}
	size, matrix := s.top().size, "auto"
	if s.video.Matrix == "" && s.video.Height > 576 { // As players guess.
		matrix = "bt709"
	}
	if add("scale=%s", s.fitted()); colours != "" {
		add(",%sscale=iw:ih", colours)
	}
	add(":in_color_matrix=%s:out_color_matrix=bt709:out_range=tv,format=yuv420p,pad=%d:%d:-1:-1,setsar=1,", matrix, size.X, size.Y)
	add("setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709,split=%d[p]", len(s.rungs)+1)
	for _, r := range s.rungs {
		add("[in%d]", r.lines)
	}
	for _, r := range s.rungs {
		add(";[in%d]%s,scale=%d:%d,setsar=1[out%[1]d]", r.lines, fps(r.fps), r.size.X, r.size.Y)
	}
	add(";[p]trim=end_frame=20,thumbnail=20,scale=in_color_matrix=bt709,format=rgba[poster]")
	return graph.String(), err
}

// fitted returns the top rung's size for the scale filter. Frames that take another shape in mid-stream,
// as when a phone is turned during a call, get a size that fits inside it.
func (s source) fitted() string {
	width, height := s.video.Displayed()
	return fmt.Sprintf("'if(lt(dar,0.9*%[3]f),2*ceil(%[1]d*dar/%[3]f/2),%[1]d)':'if(gt(dar,1.1*%[3]f),2*ceil(%[2]d*%[3]f/dar/2),%[2]d)'",
		s.top().size.X, s.top().size.Y, float64(width)/float64(height))
}

// mp4Output has key frames at the same moments in every rung, so that a player can change between them.
func (s source) mp4Output(r rung) []string {
	args := fmt.Sprintf("-map [out%d] -fps_mode cfr -c:v libx264 -preset veryfast -threads 4 -crf 25 -maxrate %dk -bufsize %dk -profile:v main -level %d "+
		"-force_key_frames expr:gte(t,n_forced*%d) -sc_threshold 0 -colorspace bt709 -color_primaries bt709 -color_trc bt709",
		r.lines, r.video, r.video*3/2, r.level, segmentSeconds)
	if s.audio != nil {
		channels, rate := 2, 44100
		if r.audio < 64 {
			channels, rate = 1, 22050
		}
		args += fmt.Sprintf(" -map 0:%d -af %s -c:a aac -b:a %dk -ac %d -ar %d", s.audio.Index, s.fillSilence(), r.audio, channels, rate)
	}
	return strings.Fields(args + " -map_metadata -1 -map_chapters -1 -movflags +faststart " + r.mp4())
}

func (s source) poster() (*image.NRGBA, error) {
	poster := image.NewNRGBA(image.Rectangle{Max: s.top().size})
	pixels, err := s.Read(posterFile)
	if copy(poster.Pix, pixels) < len(poster.Pix) {
		return nil, cmp.Or(err, ffmpeg.ErrRefused)
	}
	return poster, nil
}
