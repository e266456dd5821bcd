package demo

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

const ridges = 5

// landscape draws wooded hills under a low sun. The same seed gives the same picture.
func landscape(seed uint64, width, height int) image.Image {
	random := rand.New(rand.NewPCG(seed, 1))
	shade := func(low, spread int) uint8 { return uint8(low + random.IntN(spread)) }
	zenith := color.RGBA{shade(20, 90), shade(30, 90), shade(110, 110), 255}
	horizon := color.RGBA{255, shade(120, 100), shade(70, 90), 255}
	ground := color.RGBA{shade(5, 30), shade(15, 40), shade(25, 40), 255}
	sunX, sunY, phase := 0.2+0.6*random.Float64(), 0.25+0.15*random.Float64(), 100*random.Float64()

	var slopes [ridges]color.RGBA
	for r := range slopes {
		slopes[r] = blend(horizon, ground, 0.4+0.15*float64(r))
	}
	picture, aspect := image.NewRGBA(image.Rect(0, 0, width, height)), float64(width)/float64(height)
	for x := range width {
		u := float64(x) / float64(width)
		var crests [ridges]float64
		for r := range crests {
			n := float64(r + 1)
			crests[r] = 0.42 + 0.09*n + 0.05*math.Sin(u*(9-n)+phase*n) + 0.015*math.Sin(u*(27-3*n)+phase/n)
			crests[r] -= 0.004 * n * noise(u*900/(n+1), phase+n)
		}
		for y := range height {
			v := float64(y) / float64(height)
			dx, dy := (u-sunX)*aspect, v-sunY
			pixel := blend(blend(zenith, horizon, v/0.55), color.RGBA{255, 245, 215, 255}, 0.0036/(dx*dx+dy*dy))
			for r, crest := range crests {
				if nearer := crests[r+1:]; len(nearer) > 0 && (v-nearer[0])*float64(height) >= 1 {
					continue // A nearer ridge hides it.
				}
				// Blending over one pixel's height smooths the ridge's edge.
				if cover, n := (v-crest)*float64(height), float64(r+1); cover > 0 {
					trees := noise(u*aspect*700/(n+1), v*400/(n+1)) * noise(u*14+n, v*30)
					pixel = blend(pixel, blend(slopes[r], horizon, 0.3*trees), cover)
				}
			}
			picture.SetRGBA(x, y, pixel)
		}
	}
	return picture
}

// noise wanders from 0 to 1, with a new random value at each whole x and y.
func noise(x, y float64) float64 {
	i, across := math.Modf(x)
	j, down := math.Modf(y)
	at := func(i, j float64) float64 {
		var source rand.PCG
		source.Seed(uint64(i), uint64(j))
		return float64(source.Uint64()) / math.MaxUint64
	}
	mix := func(a, b, share float64) float64 { return a + (b-a)*share }
	return mix(mix(at(i, j), at(i+1, j), across), mix(at(i, j+1), at(i+1, j+1), across), down)
}

func blend(from, to color.RGBA, share float64) color.RGBA {
	if share <= 0 {
		return from
	}
	if share >= 1 {
		return to
	}
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}
