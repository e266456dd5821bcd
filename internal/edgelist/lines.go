package edgelist

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tidings/internal/fault"
)

const (
	maxLine   = 64 << 10
	gzipMagic = "\x1f\x8b"
)

type line struct {
	number int
	text   string
}

func (l line) refuse(format string, args ...any) error {
	return fault.New(fault.BadUserInput, "line %d (%.60q): %s", l.number, l.text, fmt.Sprintf(format, args...))
}

// eachLine visits the lines of a file until one is refused.
func eachLine(r io.Reader, visit func(line) error) error {
	buffered := bufio.NewReader(r)
	r = buffered
	if start, _ := buffered.Peek(len(gzipMagic)); string(start) == gzipMagic {
		var err error
		if r, err = gzip.NewReader(buffered); err != nil {
			return unreadable(err, 1)
		}
	}
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	scanner.Buffer(nil, maxLine)
	scanner.Split(splitLines)
	number := 1
	// After a failed read the scanner still offers the stump of a line, which is not the cause.
	for ; scanner.Scan() && scanner.Err() == nil; number++ {
		if err := visit(line{number, scanner.Text()}); err != nil {
			return err
		}
	}
	if err := scanner.Err(); err != nil {
		return unreadable(err, number)
	}
	return nil
}

func unreadable(err error, number int) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return fault.New(fault.BadUserInput, "line %d is longer than %d KB: an edge list has one edge on each line", number, maxLine>>10)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fault.New(fault.BadUserInput, "the file is cut short near line %d: copy or download it again", number)
	default:
		return fault.New(fault.BadUserInput, "the file cannot be read from line %d on: %v", number, err)
	}
}

// splitLines ends a line at LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0:
		return bufio.ScanLines(data, atEOF)
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	case data[end] == '\r' && end == len(data)-1 && !atEOF:
		return 0, nil, nil // An LF may follow.
	default:
		return end + 1, data[:end], nil
	}
}
