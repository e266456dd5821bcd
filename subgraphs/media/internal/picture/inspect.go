package picture

import (
	"bufio"
	"errors"
	"io"

	"tidings/internal/fault"
)

const (
	maxPixels = 110_000_000
	maxSide   = 65_535 // Resizing takes memory in proportion to a side, too.
)

// Info is what a picture's headers say.
type Info struct {
	Width, Height int // As displayed.

	codec       codec
	orientation orientation
	profile     []byte
}

// metadata is what a file holds beside its pixels.
type metadata struct {
	exif, profile []byte
	animated      bool
}

// Inspect reads a picture's headers, in little memory, and refuses what they show to be unusable.
func Inspect(file io.ReadSeeker) (Info, error) {
	src := &source{file: file}
	info, err := inspect(src)
	return info, src.blame(err)
}

func inspect(src *source) (Info, error) {
	head, _ := src.fromStart().Peek(HeadBytes) // A file may be shorter.
	c, err := codecFor(head)
	if err != nil {
		return Info{}, err
	}
	config, err := c.config(src.fromStart())
	if err != nil || config.Width <= 0 || config.Height <= 0 {
		return Info{}, c.damaged()
	}
	if max(config.Width, config.Height) > maxSide || int64(config.Width)*int64(config.Height) > maxPixels {
		return Info{}, fault.New(fault.LimitExceeded, "the picture is %d by %d pixels, and the limit is %d megapixels and %d pixels a side",
			config.Width, config.Height, maxPixels/1_000_000, maxSide)
	}
	found, err := c.metadata(src.fromStart())
	if found.animated {
		return Info{}, unaccepted("an animated " + c.name)
	}
	if err != nil {
		return Info{}, c.damaged()
	}
	info := Info{codec: c, orientation: orientationIn(found.exif), profile: found.profile}
	info.Width, info.Height = info.orientation.size(config.Width, config.Height)
	return info, nil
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
