// Package ffmpegtest owns tests' way to a real FFmpeg.
package ffmpegtest

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/subgraphs/media/internal/ffmpeg"
)

// Program returns the project's FFmpeg, or skips the test.
func Program(t testing.TB) *ffmpeg.Program { return contract.Must(ffmpeg.At(stacktest.FFmpeg(t)))(t) }

// Make runs FFmpeg with arguments that end in a file name, and returns that file.
func Make(t testing.TB, args string) []byte {
	t.Helper()
	words := strings.Fields("-v error " + args)
	command := exec.Command(stacktest.FFmpeg(t), words...)
	command.Dir = t.TempDir()
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return contract.Must(os.ReadFile(filepath.Join(command.Dir, words[len(words)-1])))(t)
}

// Saved returns the path of a new file with that content.
func Saved(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

// FirstFrame decodes a picture or a movie as a player would.
func FirstFrame(t testing.TB, file []byte) image.Image {
	t.Helper()
	frame := Make(t, "-i "+Saved(t, file)+" -frames:v 1 -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba frame.png")
	return contract.Must(png.Decode(bytes.NewReader(frame)))(t)
}
