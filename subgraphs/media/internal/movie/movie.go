// Package movie owns the pipeline of videos and animations: from any accepted file, through FFmpeg,
// to a poster and a ladder of upright sRGB renditions with no metadata. What is wrong with a file is
// a fault.Error, in words for its uploader. Any other error is not the file's fault.
package movie

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"strings"
	"time"

	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/subgraphs/media/internal/ffmpeg"
	"tidings/subgraphs/media/internal/filetype"
)

// MaxSeconds is the length of the longest movie.
const MaxSeconds = 600

const (
	maxPixels = 36_000_000 // A little over 8K.
	// Containers round, and sound often runs a little past the last frame.
	slackSeconds = 0.5
	// Converting rounds a length to whole frames of picture and of sound.
	roundingSeconds = 0.15
)

// Movie is what has been made of a file.
type Movie struct {
	Width, Height int // As displayed.
	Seconds       float64
	Poster        *image.NRGBA
	Files         []File
}

// File is a rendition, in the Job's folder.
type File struct {
	Name   string
	Format device.Format
	Size   image.Point
	// Bitrate is the most bits a second that it needs.
	Bitrate int
	// Part is set for a file that only a playlist leads to.
	Part bool
}

// source is a file that has been probed.
type source struct {
	*ffmpeg.Job
	filetype.Type
	video   ffmpeg.Stream
	audio   *ffmpeg.Stream
	seconds float64 // 0 if the file does not say.
	rungs   []rung
}

func (s source) animation() bool { return s.Family != filetype.Video }

// Transcode converts the Job's input. progress is told how much is done, from 0 to 1.
func Transcode(ctx context.Context, job *ffmpeg.Job, fileType filetype.Type, progress func(float64)) (*Movie, error) {
	movie, err := transcode(ctx, source{Job: job, Type: fileType}, progress)
	if errors.Is(err, ffmpeg.ErrRefused) {
		return nil, &fault.Error{Code: fault.BadUserInput, Message: fileType.Damaged().Error(), Cause: err}
	}
	return movie, err
}

func transcode(ctx context.Context, s source, progress func(float64)) (*Movie, error) {
	if err := s.Require(s.Name, "libx264", "aac"); err != nil {
		return nil, err
	}
	if err := s.probe(ctx); err != nil {
		return nil, err
	}
	allowed := min(5*time.Minute+20*time.Duration(cmp.Or(s.seconds, MaxSeconds))*time.Second, ffmpeg.LongestJob)
	ctx, cancel := context.WithTimeoutCause(ctx, allowed, fault.New(fault.LimitExceeded, "converting the file took longer than %v", allowed))
	defer cancel()

	m := new(Movie)
	m.Width, m.Height = s.video.Displayed()
	s.rungs = ladder(m.Width, m.Height)
	err := s.encode(ctx, func(done float64) {
		if s.seconds > 0 {
			progress(min(done/s.seconds, 1))
		}
	})
	if err != nil {
		return nil, err
	}
	if m.Seconds, err = s.measure(ctx); err != nil {
		return nil, err
	}
	if m.Poster, err = s.poster(); err != nil {
		return nil, err
	}
	m.Files, err = s.files(ctx, m.Seconds)
	return m, err
}

func (s *source) probe(ctx context.Context) error {
	probe, err := s.Probe(ctx, s.Demuxer, ffmpeg.Input)
	if err != nil {
		return err
	}
	var found bool
	if s.video, found = probe.Main("video"); !found {
		return filetype.Unaccepted("without pictures")
	}
	for _, stream := range probe.Streams { // A moving AVIF's default stream is its still cover.
		if s.Family == filetype.Sequence && stream.Type == "video" && stream.Frames > s.video.Frames {
			s.video = stream
		}
	}
	if audio, found := probe.Main("audio"); found && !s.animation() {
		s.audio = &audio
	}
	s.seconds = statedLength(probe, s.Demuxer, s.video)
	switch width, height := s.video.Displayed(); {
	case width <= 0 || height <= 0:
		return ffmpeg.ErrRefused
	case s.video.Width*s.video.Height > maxPixels:
		return fault.New(fault.LimitExceeded, "the frames are %d by %d pixels, and the limit is %d megapixels", width, height, maxPixels/1_000_000)
	default:
		return CheckLength(s.seconds)
	}
}

// CheckLength refuses a movie that is too long.
func CheckLength(seconds float64) error {
	if seconds > MaxSeconds+slackSeconds {
		return fault.New(fault.LimitExceeded, "the video is longer than the limit of %d minutes", MaxSeconds/60)
	}
	return nil
}

// measure returns the movie's length, and refuses a file that has less than its headers promised.
// FFmpeg converts what there is of one, and only complains.
func (s source) measure(ctx context.Context) (float64, error) {
	complaints := s.Complaints
	made, err := s.Probe(ctx, "mov", s.rungs[1].mp4())
	if err != nil {
		return 0, err
	}
	seconds := float64(made.Format.Duration)
	if seconds == 0 || complaints != "" && seconds < 0.9*s.seconds ||
		strings.Contains(complaints, "partial file") || strings.Contains(complaints, "ended prematurely") {
		return 0, ffmpeg.ErrRefused
	}
	if s.seconds > 0 && math.Abs(s.seconds-seconds) < roundingSeconds {
		seconds = s.seconds
	}
	return seconds, CheckLength(seconds)
}
