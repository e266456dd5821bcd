package movie

import (
	"fmt"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLadder(t *testing.T) {
	for size, want := range map[image.Point]string{
		{3840, 2160}: "[(256,144) (426,240) (640,360) (1280,720) (1920,1080)]",
		{1080, 1920}: "[(144,256) (240,426) (360,640) (720,1280) (1080,1920)]",
		{1138, 640}:  "[(256,144) (426,240) (640,360) (1138,640)]",
		{4000, 500}:  "[(256,32) (426,54) (640,80) (1280,160) (1920,240)]",
		{161, 121}:   "[(160,120) (160,120)]",
		{1, 1}:       "[(2,2) (2,2)]",
	} {
		var sizes []image.Point
		for _, r := range ladder(size.X, size.Y) {
			sizes = append(sizes, r.size)
		}
		assert.Equal(t, want, fmt.Sprint(sizes))
	}
}
