// Package picture owns the photo pipeline: judging a file by its bytes, and turning it into a ladder
// of upright sRGB renditions with no metadata. What is wrong with a file is a fault.Error, in words
// for its uploader. Any other error is not the file's fault.
package picture

import (
	"bufio"
	"bytes"
	"image"
	"image/gif"
	"image/png"
	"io"
	"net/http"
	"strings"

	"github.com/kovidgoyal/imaging/jpeg"
	"golang.org/x/image/webp"

	"tidings/internal/fault"
)

// HeadBytes is how much of a file's start Recognise needs.
const HeadBytes = 512

// codec reads one format. Codecs are named here, never looked up with image.Decode, whose choice
// depends on what else the program imports.
type codec struct {
	name     string
	config   func(io.Reader) (image.Config, error)
	metadata func(*bufio.Reader) (metadata, error)
	decode   func(io.Reader) (image.Image, error)
}

// Recognise refuses a file that does not begin as an accepted picture does.
func Recognise(head []byte) error {
	_, err := codecFor(head)
	return err
}

func codecFor(head []byte) (codec, error) {
	switch mimeType := http.DetectContentType(head); {
	case mimeType == "image/jpeg":
		return codec{"JPEG", jpeg.DecodeConfig, jpegMetadata, jpeg.Decode}, nil
	case mimeType == "image/png":
		return codec{"PNG", png.DecodeConfig, pngMetadata, png.Decode}, nil
	case mimeType == "image/webp":
		return codec{"WebP", webp.DecodeConfig, webpMetadata, decodeWebP}, nil
	case mimeType == "image/gif":
		return codec{"GIF", gif.DecodeConfig, gifMetadata, decodeGIF}, nil
	case bytes.HasPrefix(head, []byte("--")) && bytes.Contains(head, []byte("form-data")):
		return codec{}, fault.New(fault.BadUserInput,
			"this is a multipart form: send the bare file as the body, as curl --data-binary @photo.jpg does")
	default:
		return codec{}, unaccepted(describe(head, mimeType))
	}
}

func describe(head []byte, mimeType string) string {
	brands := mp4Brands(head)
	switch {
	case len(head) == 0:
		return "empty"
	case strings.Contains(brands, "avif"), strings.Contains(brands, "avis"):
		return "an AVIF picture"
	case strings.Contains(brands, "heic"), strings.Contains(brands, "mif1"), strings.Contains(brands, "msf1"):
		return "a HEIC picture"
	case strings.HasPrefix(mimeType, "audio/"), strings.HasPrefix(brands, "M4A"):
		return "a sound recording"
	case brands != "", strings.HasPrefix(mimeType, "video/"):
		return "a video"
	default:
		return "not a picture in a known format"
	}
}

// mp4Brands returns the body of the box that opens MP4 and its relatives, which names the format.
func mp4Brands(head []byte) string {
	if len(head) < 12 || string(head[4:8]) != "ftyp" {
		return ""
	}
	return string(head[8:min(max(int(head[3]), 12), len(head))])
}

func unaccepted(what string) error {
	return fault.New(fault.BadUserInput, "the file is %s: only still JPEG, PNG, WebP and GIF pictures are accepted", what)
}

func (c codec) damaged() error {
	return fault.New(fault.BadUserInput, "the %s file cannot be read: it is cut short, damaged or of an unsupported variety", c.name)
}
