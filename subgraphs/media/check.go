package media

import (
	"errors"
	"fmt"
)

// Check returns the program's path and version, or nothing if there is none, and what it cannot convert.
func (f FFmpeg) Check() (found string, lack error) {
	switch p := f.program; {
	case p == nil:
		return "", errors.New("there is none, so video, HEIC and AVIF are refused")
	case !p.Encodes("libx264") || !p.Encodes("aac"):
		return p.Path(), errors.New("it does not run, or lacks libx264 or aac, so video is refused")
	case p.TooOld("HEIC") != nil:
		return p.Path(), fmt.Errorf("version %d is too old for some HEIC, AVIF and animated WebP files", p.Major())
	default:
		return fmt.Sprintf("%s, version %d", p.Path(), p.Major()), nil
	}
}
