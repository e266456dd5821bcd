package picture_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// linearGrey returns an ICC profile under which samples are proportional to light.
func linearGrey() []byte {
	header := make([]byte, 128)
	copy(header, "\x00\x00\x00\x9c\x00\x00\x00\x00\x02\x00\x00\x00mntrGRAYXYZ ")
	copy(header[36:], "acsp")
	copy(header[68:], "\x00\x00\xf6\xd6\x00\x01\x00\x00\x00\x00\xd3\x2d") // D50.
	return slices.Concat(header, []byte("\x00\x00\x00\x01kTRC\x00\x00\x00\x90\x00\x00\x00\x0c"), []byte("curv\x00\x00\x00\x00\x00\x00\x00\x00"))
}

func TestAProfileIsAppliedUnlessItsLengthsAreDamaged(t *testing.T) {
	grey := func(level uint8) quarters {
		c := color.NRGBA{level, level, level, 255}
		return quarters{c, c, c, c}
	}
	plain := asPNG(t, grey(128).on(image.NewGray(image.Rect(0, 0, 16, 16))))
	check := func(profile []byte, want uint8) {
		chunk := bytes.NewBufferString("name\x00\x00")
		deflate := zlib.NewWriter(chunk)
		_, err := deflate.Write(profile)
		require.NoError(t, err)
		require.NoError(t, deflate.Close())
		for _, r := range render(t, withChunk(plain, "iCCP", chunk.Bytes())) {
			grey(want).check(t, r)
		}
	}
	check(linearGrey(), 188)

	const tagCount, tagOffset, tagLength, curveLength = 128, 136, 140, 152
	for _, at := range []int{tagCount, tagOffset, tagLength, curveLength} {
		profile := linearGrey()
		binary.BigEndian.PutUint32(profile[at:], 0xf000_0000)
		check(profile, 128)
	}
}
