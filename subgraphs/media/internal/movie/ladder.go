package movie

import (
	"image"
	"math"
)

// A rung is one quality of a movie. Its picture fits 16:9 at that many lines, upright or on its side.
type rung struct {
	lines        int
	video, audio int // The most kbit/s.
	fps          float64
	level        int // Of H.264, times ten.
	size         image.Point
}

func (r rung) bitrate() int { return (r.video + r.audio) * 1000 }

// ladder returns the rungs of a movie of that displayed size, lowest first. None is larger than the
// movie, except that H.264 needs two pixels each way.
func ladder(width, height int) (rungs []rung) {
	long, short := float64(max(width, height)), float64(min(width, height))
	for _, r := range []rung{
		{lines: 144, video: 70, audio: 24, fps: 15, level: 30},
		{lines: 240, video: 220, audio: 40, fps: 30, level: 30},
		{lines: 360, video: 500, audio: 64, fps: 30, level: 30},
		{lines: 720, video: 1800, audio: 96, fps: 30, level: 31},
		{lines: 1080, video: 4000, audio: 128, fps: 30, level: 40},
	} {
		scale := min(1, float64(r.lines)/short, float64(r.lines)*16/9/long)
		even := func(side int) int { return max(2, min(2*int(math.Round(float64(side)*scale/2)), side&^1)) }
		r.size = image.Pt(even(width), even(height))
		// A small movie keeps its second rung, for the frames and bits that the first gives up.
		if len(rungs) < 2 || r.size != rungs[len(rungs)-1].size {
			rungs = append(rungs, r)
		}
	}
	return rungs
}
