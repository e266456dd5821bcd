// Package ffmpeg owns the running of FFmpeg: finding it, knowing what it can do, and keeping each
// run to one file and to bounded time and memory.
package ffmpeg

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"tidings/internal/fault"
)

// current is the major version that reads every accepted format.
const current = 9

// Program is an installed FFmpeg. A nil one stands for none, and can do nothing.
type Program struct {
	ffmpeg, ffprobe string
	about           func() string // Its version and its encoders, asked for on first use.
	swept           rate.Sometimes
}

// Find returns the FFmpeg that the setting names, or else the one in the project's tool folder, or
// else the one on the PATH, or else nil. The setting "none" also gives nil.
func Find(setting string) (*Program, error) {
	if setting == "none" {
		return nil, nil
	}
	if setting != "" {
		return At(setting)
	}
	var candidates []string
	if self, err := os.Executable(); err == nil { // make build writes bin/tidings.
		candidates = append(candidates, filepath.Join(filepath.Dir(self), "..", ".tools", "ffmpeg", "bin", "ffmpeg"))
	}
	for _, candidate := range append(candidates, "ffmpeg") {
		if program, err := At(candidate); err == nil {
			return program, nil
		}
	}
	return nil, nil
}

// At returns the FFmpeg at a path. Its ffprobe must be beside it.
func At(path string) (*Program, error) {
	ffmpeg, err := exec.LookPath(path)
	if err == nil {
		ffmpeg, err = filepath.Abs(ffmpeg)
	}
	if err != nil {
		return nil, err
	}
	ffprobe, err := exec.LookPath(filepath.Join(filepath.Dir(ffmpeg), "ffprobe"))
	if err != nil {
		return nil, fmt.Errorf("%s needs ffprobe beside it: %w", ffmpeg, err)
	}
	return &Program{ffmpeg: ffmpeg, ffprobe: ffprobe, swept: rate.Sometimes{Interval: time.Hour}, about: sync.OnceValue(func() string {
		about, _ := exec.Command(ffmpeg, "-encoders").CombinedOutput() // One that cannot run has no encoders.
		return string(about)
	})}, nil
}

// Encodes reports whether it has the encoder.
func (p *Program) Encodes(encoder string) bool {
	return p != nil && strings.Contains(p.about(), " "+encoder+" ")
}

// Major returns its major version. A build from between releases is taken to be current.
func (p *Program) Major() int {
	if found := regexp.MustCompile(`ffmpeg version n?(\d{1,2})\.`).FindStringSubmatch(p.about()); found != nil {
		major, _ := strconv.Atoi(found[1])
		return major
	}
	return current
}

// Require refuses, in words for an uploader, a format that needs FFmpeg and these encoders.
func (p *Program) Require(format string, encoders ...string) error {
	if p == nil {
		return fault.New(fault.BadUserInput,
			"this server cannot read %s files until its operator installs FFmpeg %d or later: JPEG, PNG, WebP and GIF work without it", format, current)
	}
	for _, encoder := range encoders {
		if !p.Encodes(encoder) {
			return fault.New(fault.BadUserInput, "this server cannot convert %s files until its operator installs an FFmpeg that has %s", format, encoder)
		}
	}
	return nil
}

// TooOld refuses a format that came after this FFmpeg, or returns nil if it is current.
func (p *Program) TooOld(format string) error {
	if p.Major() >= current {
		return nil
	}
	return fault.New(fault.BadUserInput, "this server's FFmpeg %d is too old for %s files: its operator needs to install %d or later", p.Major(), format, current)
}

// Path returns where it is.
func (p *Program) Path() string { return p.ffmpeg }
