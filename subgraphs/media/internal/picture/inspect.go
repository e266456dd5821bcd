package picture

import (
	"bufio"
	"errors"
	"image/color"
	"io"

	"tidings/internal/fault"
	"tidings/subgraphs/media/internal/filetype"
)

const (
	maxPixels = 110_000_000
	maxSide   = 65_535 // Resizing takes memory in proportion to a side, too.
)

// Info is what a file's headers say. Only the type is known of one that is not filetype.Plain.
type Info struct {
	Type          filetype.Type
	Width, Height int // As displayed.
	Frames        int // At most 1 for a still picture.

	orientation orientation
	profile     []byte
	inks        bool
}

// metadata is what a file holds beside its pixels.
type metadata struct {
	exif, profile []byte
	frames        int
}

// Inspect reads a file's headers, in little memory, and refuses what they show to be unusable.
func Inspect(file io.ReadSeeker) (Info, error) {
	src := &source{file: file}
	info, err := inspect(src)
	return info, src.blame(err)
}

func inspect(src *source) (Info, error) {
	head, _ := src.fromStart().Peek(filetype.HeadBytes) // A file may be shorter.
	t, err := filetype.Of(head)
	if err != nil || t.Family != filetype.Plain {
		return Info{Type: t}, err
	}
	c := codecFor(t.Name)
	config, err := c.config(src.fromStart())
	if err != nil || config.Width <= 0 || config.Height <= 0 {
		return Info{}, t.Damaged()
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return Info{}, err
	}
	found, err := c.metadata(src.fromStart())
	if err != nil {
		return Info{}, t.Damaged()
	}
	info := Info{Type: t, Frames: found.frames, profile: found.profile, inks: config.ColorModel == color.CMYKModel}
	if found.frames <= 1 {
		info.orientation = orientationIn(found.exif)
	}
	info.Width, info.Height = info.orientation.size(config.Width, config.Height)
	return info, nil
}

func checkSize(width, height int) error {
	if max(width, height) > maxSide || width*height > maxPixels {
		return fault.New(fault.LimitExceeded, "the picture is %d by %d pixels, and the limit is %d megapixels and %d pixels a side",
			width, height, maxPixels/1_000_000, maxSide)
	}
	return nil
}

// source remembers a failure to fetch a file, which a decoder would report as damage to it.
type source struct {
	file    io.ReadSeeker
	failure error
}

func (s *source) fromStart() *bufio.Reader {
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		s.failure = err
	}
	return bufio.NewReaderSize(s, 32<<10)
}

func (s *source) Read(p []byte) (int, error) {
	if s.failure != nil {
		return 0, s.failure
	}
	n, err := s.file.Read(p)
	if !errors.Is(err, io.EOF) {
		s.failure = err
	}
	return n, err
}

// blame returns the failure to fetch the file if there was one, and otherwise err.
func (s *source) blame(err error) error {
	if s.failure != nil {
		return s.failure
	}
	return err
}
