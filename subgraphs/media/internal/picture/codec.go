// Package picture owns the photo pipeline: from a file to a ladder of upright sRGB renditions with no
// metadata. FFmpeg makes it faster and adds formats, and the common ones work without it. What is
// wrong with a file is a fault.Error, in words for its uploader. Any other error is not the file's fault.
package picture

import (
	"bufio"
	"image"
	"image/gif"
	"image/png"
	"io"

	"github.com/kovidgoyal/imaging/jpeg"
	"golang.org/x/image/webp"
)

// codec reads one format. Codecs are named here, never looked up with image.Decode, whose choice
// depends on what else the program imports.
type codec struct {
	config   func(io.Reader) (image.Config, error)
	metadata func(*bufio.Reader) (metadata, error)
	decode   func(io.Reader) (image.Image, error)
}

// codecFor takes the name of a filetype.Plain type.
func codecFor(name string) codec {
	return map[string]codec{
		"JPEG": {jpeg.DecodeConfig, jpegMetadata, jpeg.Decode},
		"PNG":  {png.DecodeConfig, pngMetadata, png.Decode},
		"WebP": {webp.DecodeConfig, webpMetadata, decodeWebP},
		"GIF":  {gif.DecodeConfig, gifMetadata, decodeGIF},
	}[name]
}
