package movie_test

import (
	"bytes"
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/subgraphs/media/internal/ffmpeg"
	"tidings/subgraphs/media/internal/ffmpeg/ffmpegtest"
	"tidings/subgraphs/media/internal/filetype"
	"tidings/subgraphs/media/internal/movie"
)

// halves is a second of a picture that is red on the left and blue on the right.
const halves = "-f lavfi -i color=0xc02020:size=96x64:rate=10:duration=1,drawbox=x=48:color=0x2020c0:thickness=fill"

var red, blue = color.NRGBA{192, 32, 32, 255}, color.NRGBA{32, 32, 192, 255}

func transcode(t *testing.T, file []byte) (*movie.Movie, *ffmpeg.Job, error) {
	job := contract.Must(ffmpegtest.Program(t).Start(bytes.NewReader(file)))(t)
	t.Cleanup(func() { assert.NoError(t, job.Close()) })
	m, err := movie.Transcode(t.Context(), job, contract.Must(filetype.Of(file[:min(len(file), filetype.HeadBytes)]))(t), func(float64) {})
	return m, job, err
}

func assertColour(t *testing.T, want color.NRGBA, img image.Image, x, y float64) {
	t.Helper()
	size := img.Bounds().Size()
	got := color.NRGBAModel.Convert(img.At(int(x*float64(size.X)), int(y*float64(size.Y)))).(color.NRGBA)
	assert.InDeltaSlice(t, []uint8{want.R, want.G, want.B}, []uint8{got.R, got.G, got.B}, 8, "want %v, got %v", want, got)
}

func TestEveryContainerKeepsItsShapeLengthAndColours(t *testing.T) {
	for name, args := range map[string]string{
		"MP4 with sound":     halves + " -f lavfi -i sine=duration=1 out.mp4",
		"WebM with no index": halves + " -c:v libvpx -live 1 out.webm",
		"AVI":                halves + " -q:v 2 out.avi",
		"transport stream":   halves + " -c:v libx264 out.ts",
		"full range":         halves + " -c:v mjpeg -q:v 2 out.mov",
		"wide pixels":        halves + ",scale=48:64,setsar=2 out.mp4",
		"GIF":                halves + ",split[a][b];[a]palettegen[p];[b][p]paletteuse out.gif",
		"animated PNG":       halves + " -f apng out.png",
		"animated WebP":      halves + ",noise=alls=2:allf=t -lossless 1 out.webp",
		"animated AVIF":      halves + " -c:v libaom-av1 -cpu-used 8 out.avif",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, job, err := transcode(t, ffmpegtest.Make(t, args))
			require.NoError(t, err)
			assert.Equal(t, image.Pt(96, 64), image.Pt(m.Width, m.Height))
			assert.InDelta(t, 1, m.Seconds, 0.11)
			for _, frame := range []image.Image{m.Poster, ffmpegtest.FirstFrame(t, contract.Must(job.Read(m.Files[1].Name))(t))} {
				assert.Equal(t, image.Pt(96, 64), frame.Bounds().Size())
				assertColour(t, red, frame, 0.25, 0.5)
				assertColour(t, blue, frame, 0.75, 0.5)
			}
		})
	}
}

func TestRotationIsAppliedAndMetadataDropped(t *testing.T) {
	t.Parallel()
	stored := ffmpegtest.Saved(t, ffmpegtest.Make(t, halves+" out.mp4"))
	file := ffmpegtest.Make(t, "-display_rotation -90 -i "+stored+" -c copy -metadata location=+12.3456+065.4321/ -metadata title=secret -metadata:s:v handler_name=secret out.mov")
	require.Contains(t, string(file), "+12.3456")

	m, job, err := transcode(t, file)

	require.NoError(t, err)
	assert.Equal(t, image.Pt(64, 96), image.Pt(m.Width, m.Height))
	for _, f := range m.Files {
		content := contract.Must(job.Read(f.Name))(t)
		assert.NotRegexp(t, `secret|\+12\.3456|loci`, string(content), f.Name)
		if f.Format == device.H264 && !f.Part {
			assert.Less(t, bytes.Index(content, []byte("moov")), bytes.Index(content, []byte("mdat")), "it starts before it has all arrived")
			assertColour(t, red, ffmpegtest.FirstFrame(t, content), 0.5, 0.25)
		}
	}
}

// The signals are ITU-R BT.2408's for an 18% grey card and for diffuse white. Read as if they were
// SDR, the two would be 97 and 148 in PQ, which is the washed-out look.
func TestHDRIsToneMapped(t *testing.T) {
	for transfer, levels := range map[string][2]string{"smpte2084": {"0x616161", "0x949494"}, "arib-std-b67": {"0x616161", "0xbfbfbf"}} {
		t.Run(transfer, func(t *testing.T) {
			t.Parallel()
			m, _, err := transcode(t, ffmpegtest.Make(t, "-f lavfi -i color="+levels[0]+":size=96x64:duration=0.2,drawbox=x=48:thickness=fill:color="+levels[1]+
				",format=yuv420p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc="+transfer+" out.mp4"))
			require.NoError(t, err)
			assertColour(t, color.NRGBA{100, 100, 100, 255}, m.Poster, 0.25, 0.5)
			assertColour(t, color.NRGBA{215, 215, 215, 255}, m.Poster, 0.75, 0.5)
		})
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	const busy = "-f lavfi -i testsrc2=size=96x64:duration=3 "
	long := "-f lavfi -i color=size=16x16:rate=1:duration=620 "
	for name, c := range map[string]struct {
		args string
		kept float64
		want string
	}{
		"no index":          {busy + "out.mp4", 0.5, "cut short"},
		"half of an MP4":    {busy + "-movflags faststart out.mp4", 0.7, "cut short"},
		"half of a WebM":    {busy + "-c:v libvpx out.webm", 0.7, "cut short"},
		"sound alone":       {"-f lavfi -i sine=duration=1 out.mp4", 1, "without pictures"},
		"long":              {long + "out.mp4", 1, "10 minutes"},
		"long, not telling": {long + "-c:v libvpx -live 1 out.webm", 1, "10 minutes"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := ffmpegtest.Make(t, c.args)
			_, _, err := transcode(t, file[:int(float64(len(file))*c.kept)])
			require.Error(t, err)
			assert.Contains(t, fault.Public(err).Message, c.want)
		})
	}
}

func TestAPlaylistIsNeverFollowed(t *testing.T) {
	t.Parallel()
	playlist := []byte("ffconcat version 1.0\nfile " + ffmpegtest.Saved(t, ffmpegtest.Make(t, halves+" out.mp4")) + "\n")
	_, err := filetype.Of(playlist)
	require.Error(t, err)

	job := contract.Must(ffmpegtest.Program(t).Start(bytes.NewReader(playlist)))(t)
	defer job.Close()
	_, err = movie.Transcode(t.Context(), job, filetype.Type{Name: "MP4", Demuxer: "mov", Family: filetype.Video}, func(float64) {})
	assert.True(t, fault.Is(err, fault.BadUserInput), err)
}
