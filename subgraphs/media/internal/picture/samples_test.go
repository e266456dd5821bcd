package picture_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kovidgoyal/imaging"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/subgraphs/media/internal/ffmpeg"
	"tidings/subgraphs/media/internal/ffmpeg/ffmpegtest"
	"tidings/subgraphs/media/internal/picture"
)

// sampleColours holds what LittleCMS, through Pillow, makes of some samples: the mean sRGB colour of
// one cell of the upright picture, on a grid of 4 by 4.
func sampleColours() map[string]map[image.Point]color.NRGBA {
	return map[string]map[image.Point]color.NRGBA{
		"adobe_rgb.jpg":                 {{2, 1}: {151, 145, 130, 255}, {1, 0}: {142, 140, 140, 255}},
		"cmyk.jpg":                      {{0, 0}: {38, 5, 8, 255}, {3, 0}: {1, 4, 5, 255}, {0, 3}: {1, 4, 5, 255}},
		"display_p3.jpg":                {{1, 0}: {125, 160, 193, 255}, {1, 1}: {161, 192, 209, 255}},
		"greyscale.jpg":                 {{0, 0}: {54, 54, 54, 255}, {3, 0}: {108, 108, 108, 255}, {0, 3}: {46, 46, 46, 255}},
		"icc_red_at_top.jpg":            {{2, 0}: {130, 41, 0, 255}, {2, 3}: {0, 130, 85, 255}},
		"orientation_1.jpg":             {{0, 0}: {152, 186, 231, 255}, {3, 0}: {81, 91, 104, 255}, {0, 3}: {75, 88, 89, 255}},
		"phone_nokia_gps.jpg":           {{0, 0}: {57, 123, 203, 255}, {3, 0}: {56, 121, 199, 255}, {0, 3}: {47, 82, 131, 255}},
		"phone_pixel8_ultrahdr_gps.jpg": {{0, 0}: {102, 152, 196, 255}, {3, 0}: {116, 166, 206, 255}, {0, 3}: {58, 56, 55, 255}},
		"progressive.jpg":               {{0, 0}: {116, 151, 184, 255}, {3, 0}: {194, 212, 223, 255}, {0, 3}: {92, 87, 75, 255}},
		"still.webp":                    {{0, 0}: {77, 60, 29, 255}, {3, 0}: {130, 105, 118, 255}, {0, 3}: {107, 71, 61, 255}},
	}
}

func TestRenditionsOfRealInput(t *testing.T) {
	dir := os.Getenv("TIDINGS_TESTDATA")
	if dir == "" {
		t.Skip("set TIDINGS_TESTDATA to a folder that holds media/expected.tsv and the files it lists")
	}
	read := func(name string) []byte { return contract.Must(fs.ReadFile(os.DirFS(dir), "media/"+name))(t) }
	table := csv.NewReader(bytes.NewReader(read("expected.tsv")))
	table.Comma, table.LazyQuotes = '\t', true
	for _, row := range contract.Must(table.ReadAll())(t)[1:] {
		name, kind, size, file := row[0], row[1], row[2]+"x"+row[3], read(row[0])
		if kind != "photo" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, program := range []*ffmpeg.Program{nil, ffmpegtest.Program(t)} {
				set, err := picture.NewRenderer(program).Render(t.Context(), bytes.NewReader(file))
				if program == nil && slices.Contains([]string{".heic", ".avif"}, filepath.Ext(name)) {
					require.ErrorContains(t, err, "installs FFmpeg")
					continue
				}
				require.NoError(t, err)
				assert.Equal(t, size, fmt.Sprintf("%dx%d", set.Width, set.Height))
				for _, r := range set.Renditions {
					checkSample(t, name, set, r)
				}
			}
		})
	}
}

func checkSample(t *testing.T, name string, info picture.Set, r picture.Rendition) {
	assert.LessOrEqual(t, r.Width, info.Width)
	assert.InEpsilon(t, float64(info.Width)/float64(info.Height), float64(r.Width)/float64(r.Height), 0.01)
	for _, marker := range []string{"Exif\x00", "EXIF", "eXIf", "GPSL", "xmpmeta", "ICC_PROFILE"} {
		assert.False(t, bytes.Contains(r.Data, []byte(marker)), "%s holds %q", r.Name(), marker)
	}
	if r.Width != min(info.Width, 360) {
		return
	}
	assert.LessOrEqual(t, len(r.Data), picture.LightBytes, r.Name())
	if strings.HasPrefix(name, "orientation_") {
		name = "orientation_1.jpg"
	}
	grid := imaging.Resize(decode(t, r), 4, 4, imaging.Box)
	for cell, want := range sampleColours()[name] {
		assertColour(t, want, grid.At(cell.X, cell.Y), 4, fmt.Sprint(r.Name(), cell))
	}
}
