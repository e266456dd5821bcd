package movie

import (
	"fmt"

	"tidings/subgraphs/media/internal/ffmpeg"
)

// statedLength returns the seconds that a file's headers promise, or 0 if they do not say.
func statedLength(probe ffmpeg.Probe, demuxer string, video ffmpeg.Stream) float64 {
	start, length := float64(probe.Format.Start), float64(probe.Format.Duration)
	switch {
	case demuxer == "avi": // FFmpeg scales the length of one that is cut short to what is left.
		return max(length, float64(video.Frames*video.Tick))
	case (demuxer == "matroska" || demuxer == "mov") && length > start: // A piece of a longer recording may state its end.
		return length - start
	default:
		return length
	}
}

// soundOutlasts returns by how many seconds the sound ends after the pictures, or 0 if that is not
// known. A player of streams stalls where one track has ended, so the shorter is filled out.
func (s source) soundOutlasts() float64 {
	if s.audio == nil || s.audio.End() == 0 || s.video.End() == 0 {
		return 0
	}
	return min(max(s.audio.End()-s.video.End(), -MaxSeconds), MaxSeconds)
}

// holdLastFrame returns filters, each followed by a comma.
func (s source) holdLastFrame() string {
	if gap := s.soundOutlasts(); gap > slackSeconds {
		return fmt.Sprintf("tpad=stop_mode=clone:stop_duration=%.3f,", gap)
	}
	return ""
}

// fillSilence returns filters that put silence before, within and after the sound, wherever there is none.
func (s source) fillSilence() string {
	filters := "aresample=async=1"
	if s.audio.Start-s.video.Start > slackSeconds {
		filters += ":first_pts=0"
	}
	if gap := -s.soundOutlasts(); gap > slackSeconds {
		filters += fmt.Sprintf(",apad=pad_dur=%.3f", gap)
	}
	return filters
}
