package ffmpeg

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Probe is what a file's headers say.
type Probe struct {
	Streams []Stream `json:"streams"`
	Groups  []struct {
		Index       int         `json:"index"`
		Components  []Frame     `json:"components"`
		Streams     []Stream    `json:"streams"`
		Disposition disposition `json:"disposition"`
	} `json:"stream_groups"`
	Format struct {
		Start    number `json:"start_time"`
		Duration number `json:"duration"`
	} `json:"format"`
}

// Stream is a track, or one picture of several.
type Stream struct {
	Frame
	Index       int         `json:"index"`
	Type        string      `json:"codec_type"`
	Codec       string      `json:"codec_name"`
	Pixels      string      `json:"pix_fmt"`
	Matrix      string      `json:"color_space"`
	Transfer    string      `json:"color_transfer"`
	Primaries   string      `json:"color_primaries"`
	FieldOrder  string      `json:"field_order"`
	Rate        number      `json:"r_frame_rate"`
	Start       number      `json:"start_time"`
	Duration    number      `json:"duration"`
	Frames      number      `json:"nb_frames"`
	Tick        number      `json:"time_base"`
	Disposition disposition `json:"disposition"`
	Tags        struct {
		Title string `json:"title"`
		End   string `json:"DURATION"` // Matroska's, as 00:01:02.5.
	} `json:"tags"`
}

// Frame is the stored size of a picture, and how that is shown.
type Frame struct {
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Aspect   number `json:"sample_aspect_ratio"`
	SideData []struct {
		Type     string  `json:"side_data_type"`
		Rotation float64 `json:"rotation"`
		Top      int     `json:"crop_top"`
		Bottom   int     `json:"crop_bottom"`
		Left     int     `json:"crop_left"`
		Right    int     `json:"crop_right"`
	} `json:"side_data_list"`
}

type disposition struct {
	Default  int `json:"default"`
	CoverArt int `json:"attached_pic"`
}

// number is a decimal or a ratio, as ffprobe quotes them. One that it does not know is 0.
type number float64

func (n *number) UnmarshalText(text []byte) error {
	above, below, _ := strings.Cut(strings.Replace(string(text), ":", "/", 1), "/")
	a, _ := strconv.ParseFloat(above, 64)
	if b, _ := strconv.ParseFloat(cmp.Or(below, "1"), 64); b > 0 && a > 0 {
		*n = number(a / b)
	}
	return nil
}

// Probe reads the headers of a file of the Job. Groups, which are pictures made of tiles, need a recent FFmpeg.
func (j *Job) Probe(ctx context.Context, demuxer, name string) (probe Probe, err error) {
	args := []string{"-of", "json", "-show_format", "-show_streams"}
	if j.Major() >= 7 {
		args = append(args, "-show_stream_groups")
	}
	var out bytes.Buffer
	if err := j.run(ctx, j.ffprobe, &out, append(args, From(demuxer, name)...)); err != nil {
		return probe, err
	}
	if err := json.Unmarshal(out.Bytes(), &probe); err != nil {
		return probe, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return probe, nil
}

// Main returns the default stream of a type, "video" or "audio", or else the first that has a known codec.
func (p Probe) Main(streamType string) (Stream, bool) {
	streams := slices.DeleteFunc(slices.Clone(p.Streams), func(s Stream) bool {
		return s.Type != streamType || s.Codec == "" || s.Disposition.CoverArt == 1
	})
	if len(streams) == 0 {
		return Stream{}, false
	}
	return slices.MaxFunc(streams, func(a, b Stream) int { return a.Disposition.Default - b.Disposition.Default }), true
}

// End returns the second at which it ends, or 0 if the file does not say.
func (s Stream) End() float64 {
	if s.Duration > 0 {
		return float64(s.Start + s.Duration)
	}
	var hours, minutes, seconds float64
	_, _ = fmt.Sscanf(s.Tags.End, "%f:%f:%f", &hours, &minutes, &seconds)
	return (hours*60+minutes)*60 + seconds
}

// Label names the stream in a filter graph.
func (s Stream) Label() string { return fmt.Sprintf("[0:%d]", s.Index) }

// Displayed returns the size after cropping, pixel aspect and rotation, as FFmpeg's filters receive
// it but for the aspect.
func (f Frame) Displayed() (width, height int) {
	width, height, turned := f.Width, f.Height, false
	for _, side := range f.SideData {
		width, height = width-side.Left-side.Right, height-side.Top-side.Bottom
		turned = turned || int(math.Round(side.Rotation/90))%2 != 0
	}
	width = int(math.Round(float64(width) * float64(cmp.Or(f.Aspect, 1))))
	if turned {
		return height, width
	}
	return width, height
}

// HasProfile reports whether it comes with an ICC profile.
func (f Frame) HasProfile() bool {
	for _, side := range f.SideData {
		if side.Type == "ICC Profile" {
			return true
		}
	}
	return false
}
