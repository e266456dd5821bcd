package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxTextBytes = 64 << 20

// readText reads UTF-8, or the encoding that a byte-order mark names. It refuses any other, which
// would change the strings in an operation unnoticed.
func readText(file *os.File) (string, error) {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxTextBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(content) > maxTextBytes:
		return "", fmt.Errorf("%s is larger than %d MB", file.Name(), maxTextBytes>>20)
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return "", fmt.Errorf("%s is not text in UTF-8: save it in that encoding", file.Name())
	}
	return string(content), nil
}
