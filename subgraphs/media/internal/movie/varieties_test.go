package movie_test

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/subgraphs/media/internal/ffmpeg"
	"tidings/subgraphs/media/internal/ffmpeg/ffmpegtest"
	"tidings/subgraphs/media/internal/picture"
)

const (
	palette = ",split[a][b];[a]palettegen[p];[b][p]paletteuse"
	tone    = " -f lavfi -i sine=duration="
)

// Each variety is made by one run of FFmpeg, or by two of which the second copies the first's streams.
func TestWhatPhonesBrowsersAndEditorsMake(t *testing.T) {
	wide, tall := image.Pt(96, 64), image.Pt(64, 96)
	for name, c := range map[string]struct {
		args, recopy string
		size         image.Point
		seconds      float64
		topLeft      color.NRGBA
	}{
		"fragmented":         {halves + tone + "1 -g 3 -bf 0 -movflags frag_keyframe+empty_moov out.mp4", "", wide, 1, red},
		"mirrored":           {halves + " out.mp4", "-display_hflip", wide, 1, blue},
		"upside down":        {halves + " out.mp4", "-display_rotation 180", wide, 1, blue},
		"turned wide pixels": {halves + ",scale=48:64,setsar=2 out.mp4", "-display_rotation 90", tall, 1, blue},
		"variable rate":      {halves + ",settb=1/1000,setpts=N*N*10 -fps_mode vfr -enc_time_base 1/1000 -c:v libvpx out.webm", "", wide, 0.9, red},
		"surround sound":     {halves + tone + "1 -ac 6 -c:a ac3 out.mp4", "", wide, 1, red},
		"longer sound":       {halves + tone + "9 out.mp4", "", wide, 9, red},
		"shorter sound":      {halves + tone + "0.2 out.mp4", "", wide, 1, red},
		"empty sound track":  {halves + tone + "1 -af atrim=start=5 out.mkv", "", wide, 1, red},
		"late MP4":           {halves + " -output_ts_offset 5 out.mp4", "", wide, 1, red},
		"late Matroska":      {halves + " -output_ts_offset 3600 out.mkv", "", wide, 1, red},
		"late fragments":     {halves + " -output_ts_offset 3600 -bf 0 -movflags frag_keyframe+delay_moov+frag_discont out.mp4", "", wide, 1, red},
		"late pictures":      {halves + ",setpts=PTS+2/TB" + tone + "3 -fps_mode passthrough out.mkv", "", wide, 3, red},
		"cover art":          {halves + " -f lavfi -i color=size=200x200:duration=0.04 -map 1 -map 0 -c:v:0 mjpeg -disposition:v:0 attached_pic out.mp4", "", wide, 1, red},
		"one frame":          {halves + " -frames:v 1 out.mp4", "", wide, 0.1, red},
		"one fast frame":     {halves + ",fps=240 -frames:v 1 out.mp4", "", wide, 0.01, red},
		"slides":             {halves + ",settb=1,setpts=N*3 -r 1/3 -frames:v 3 out.mp4", "", wide, 9, red},
		"uneven GIF":         {halves + ",noise=alls=2:allf=t,trim=end_frame=4,setpts=N*N" + palette + " -fps_mode vfr -final_delay 200 out.gif", "", wide, 2.9, red},
		"GIF with a hole":    {halves + ",format=rgba,drawbox=w=48:color=black@0:thickness=fill:replace=1" + palette + " out.gif", "", wide, 1, color.NRGBA{255, 255, 255, 255}},
		"odd GIF":            {halves + ",format=rgb24,scale=33:1" + palette + " out.gif", "", image.Pt(33, 1), 1, red},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := ffmpegtest.Make(t, c.args)
			if c.recopy != "" {
				file = ffmpegtest.Make(t, c.recopy+" -i "+ffmpegtest.Saved(t, file)+" -c copy out.mp4")
			}
			m, job, err := transcode(t, file)
			require.NoError(t, err)
			assert.Equal(t, c.size, image.Pt(m.Width, m.Height))
			assert.InDelta(t, c.seconds, m.Seconds, 0.15)
			assertColour(t, c.topLeft, m.Poster, 0.25, 0.25)
			assertPicturesLast(t, job, c.seconds)
		})
	}
}

// assertPicturesLast checks the lowest rung. Players of streams stall where one track has a gap.
func assertPicturesLast(t *testing.T, job *ffmpeg.Job, seconds float64) {
	t.Helper()
	for _, track := range contract.Must(job.Probe(t.Context(), "mov", "144p.mp4"))(t).Streams {
		assert.InDelta(t, seconds, float64(track.Duration), 0.2, track.Type)
	}
}

// A call that is recorded in a browser changes size with the link, and shape when the phone is turned.
func TestAChangeOfSizeInMidStream(t *testing.T) {
	t.Parallel()
	part := func(filters string) []byte { return ffmpegtest.Make(t, halves+filters+" -bf 0 out.h264") }
	joined := ffmpegtest.Saved(t, slices.Concat(part(""), part(",scale=48:32"), part(",transpose")))

	m, job, err := transcode(t, ffmpegtest.Make(t, "-r 10 -f h264 -i "+joined+" -c copy out.mkv"))

	require.NoError(t, err)
	assert.Equal(t, image.Pt(96, 64), image.Pt(m.Width, m.Height))
	assertPicturesLast(t, job, 3)
	at := func(seconds string) image.Image {
		return ffmpegtest.FirstFrame(t, ffmpegtest.Make(t, "-ss "+seconds+" -i "+job.Path("240p.mp4")+" -frames:v 1 out.png"))
	}
	assertColour(t, red, at("1.5"), 0.1, 0.5)
	turned := at("2.5")
	assertColour(t, red, turned, 0.5, 0.25)
	assertColour(t, color.NRGBA{}, turned, 0.1, 0.25) // It has bars, and is not stretched.
}

func TestEveryContainerThatTellsItsLengthIsRefusedWhenCutShort(t *testing.T) {
	for _, args := range []string{
		"-movflags frag_keyframe+empty_moov out.mp4", "out.mkv", "out.avi", "-f apng out.png", "out.webp", "-c:v libaom-av1 -cpu-used 8 out.avif",
	} {
		t.Run(args[strings.LastIndex(args, ".")+1:], func(t *testing.T) {
			t.Parallel()
			file := ffmpegtest.Make(t, "-f lavfi -i testsrc2=size=96x64:rate=10:duration=3 "+args)
			file = file[:len(file)*7/10]
			_, err := picture.Inspect(bytes.NewReader(file)) // As every upload is.
			if err == nil {
				_, _, err = transcode(t, file)
			}
			assert.ErrorContains(t, err, "cut short")
		})
	}
}
