// Package filetype owns judging an upload by its first bytes.
package filetype

import (
	"bytes"
	"net/http"
	"strings"

	"tidings/internal/fault"
)

// HeadBytes is how much of a file's start Of needs.
const HeadBytes = 512

// Type is an accepted format.
type Type struct {
	Name string
	// Demuxer is the one with which FFmpeg reads the file as a whole. It is never left to guess, which
	// could lead it to a playlist.
	Demuxer string
	Family  Family
}

// Family groups the types that are read in the same way.
type Family int

// The families.
const (
	// Plain pictures, which may move, are read without FFmpeg.
	Plain Family = iota
	// Boxed is a still picture in a relative of MP4.
	Boxed
	// Sequence is a moving one.
	Sequence
	Video
)

// Of returns the type of a file that begins so, or refuses it in words for its uploader.
func Of(head []byte) (Type, error) {
	mimeType, brands := http.DetectContentType(head), mp4Brands(head)
	has := func(brand string) bool { return strings.Contains(brands, brand) }
	switch {
	case mimeType == "image/jpeg":
		return Type{"JPEG", "jpeg_pipe", Plain}, nil
	case mimeType == "image/png":
		return Type{"PNG", "apng", Plain}, nil
	case mimeType == "image/webp":
		return Type{"WebP", "webp_anim", Plain}, nil
	case mimeType == "image/gif":
		return Type{"GIF", "gif", Plain}, nil
	case has("avis"):
		return Type{"AVIF", "mov", Sequence}, nil
	case has("avif"):
		return Type{"AVIF", "mov", Boxed}, nil
	case has("heic"), has("heix"), has("mif1"), has("msf1"):
		return Type{"HEIC", "mov", Boxed}, nil
	case strings.HasPrefix(brands, "M4A"), strings.HasPrefix(mimeType, "audio/"):
		return Type{}, Unaccepted("a sound recording")
	case brands != "", isOldQuickTime(head):
		return Type{"MP4", "mov", Video}, nil
	case mimeType == "video/webm":
		return Type{"WebM", "matroska", Video}, nil
	case mimeType == "video/avi":
		return Type{"AVI", "avi", Video}, nil
	case mimeType == "application/ogg":
		return Type{"Ogg", "ogg", Video}, nil
	case bytes.HasPrefix(head, []byte("\x00\x00\x01\xba")):
		return Type{"MPEG", "mpeg", Video}, nil
	case isTransportStream(head, 0, 188), isTransportStream(head, 4, 192):
		return Type{"TS", "mpegts", Video}, nil
	case bytes.HasPrefix(head, []byte("--")) && bytes.Contains(head, []byte("form-data")):
		return Type{}, fault.New(fault.BadUserInput,
			"this is a multipart form: send the bare file as the body, as curl --data-binary @photo.jpg does")
	case len(head) == 0:
		return Type{}, Unaccepted("empty")
	default:
		return Type{}, Unaccepted("not a picture or a video in a known format")
	}
}

// mp4Brands returns the body of the box that opens MP4 and its relatives, which names the format.
func mp4Brands(head []byte) string {
	if len(head) < 12 || string(head[4:8]) != "ftyp" {
		return ""
	}
	return string(head[8:min(max(int(head[3]), 12), len(head))])
}

// isOldQuickTime matches a movie from before files began by naming their format.
func isOldQuickTime(head []byte) bool {
	return len(head) >= 8 && head[0] < ' ' && (string(head[4:8]) == "moov" || string(head[4:8]) == "mdat" || string(head[4:8]) == "wide")
}

func isTransportStream(head []byte, first, packet int) bool {
	const sync = 0x47
	return len(head) > first+2*packet && head[first] == sync && head[first+packet] == sync && head[first+2*packet] == sync
}

// Unaccepted says what a file is, and what it should be.
func Unaccepted(what string) error {
	return fault.New(fault.BadUserInput,
		"the file is %s: send a JPEG, PNG, WebP, GIF, AVIF or HEIC picture, or an MP4, QuickTime, WebM, Matroska, AVI, Ogg or MPEG video", what)
}

// Damaged refuses a file of the type that cannot be decoded.
func (t Type) Damaged() error {
	return fault.New(fault.BadUserInput, "the %s file cannot be read: it is cut short, damaged or of an unsupported variety", t.Name)
}
