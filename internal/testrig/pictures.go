package testrig

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kovidgoyal/imaging"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
)

// Convert runs FFmpeg with arguments that end in a file name, and returns that file.
func Convert(t testing.TB, args ...string) []byte {
	t.Helper()
	command := exec.Command(stacktest.FFmpeg(t), append([]string{"-v", "error"}, args...)...)
	command.Dir = t.TempDir()
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	file, err := os.ReadFile(filepath.Join(command.Dir, args[len(args)-1]))
	require.NoError(t, err)
	return file
}

// Decode reads a still picture as a viewer would: upright, in sRGB and on white. It uses none of the
// product's code, so that a fault there shows.
func Decode(t testing.TB, path string) image.Image {
	t.Helper()
	var img image.Image
	var err error
	if strings.HasSuffix(path, ".jpg") || strings.HasSuffix(path, ".jpeg") {
		img, err = imaging.Open(path, imaging.Backends(imaging.GO_IMAGE))
	} else {
		frame := Convert(t, "-i", path, "-frames:v", "1", "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-compression_level", "0", "frame.png")
		img, err = png.Decode(bytes.NewReader(frame))
	}
	require.NoError(t, err, path)
	if imaging.IsOpaque(img) {
		return img
	}
	return imaging.Overlay(imaging.New(img.Bounds().Dx(), img.Bounds().Dy(), color.White), img, image.Point{}, 1)
}

// MediaSample is a row of media/expected.tsv among the public samples.
type MediaSample struct {
	Name, Path, Kind string
	Width, Height    int
	Seconds          float64
	Sound, GPS       bool
	Content          []byte
}

// MediaSamples returns the photos, animations and videos, or skips the test.
func MediaSamples(t testing.TB) (samples []MediaSample) {
	t.Helper()
	table, err := os.ReadFile(Sample(t, "media/expected.tsv"))
	require.NoError(t, err)
	_, rows, _ := strings.Cut(string(table), "\n")
	for row := range strings.Lines(rows) {
		var s MediaSample
		_, err := fmt.Sscan(row, &s.Name, &s.Kind, &s.Width, &s.Height, &s.Seconds, &s.Sound, &s.GPS)
		require.NoError(t, err, row)
		s.Path, s.Kind = Sample(t, "media/"+s.Name), strings.ToUpper(s.Kind)
		s.Content, err = os.ReadFile(s.Path)
		require.NoError(t, err)
		samples = append(samples, s)
	}
	require.NotEmpty(t, samples)
	return samples
}
