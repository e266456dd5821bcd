package ffmpeg

import (
	"bytes"
	"fmt"
	"math"
)

type rgb [3]float64

// ToSRGB returns filters, each followed by a comma, that bring a wide-gamut or HDR stream to sRGB.
// They look colours up in a table that is worked out here. FFmpeg's own tone mapping is missing from
// some builds, and in others takes ten seconds to set up.
func (j *Job) ToSRGB(s Stream) (string, error) {
	toLight := map[string]func(rgb) rgb{"smpte2084": fromPQ, "arib-std-b67": fromHLG}[s.Transfer]
	primaries := s.Primaries
	if toLight != nil && primaries == "" {
		primaries = "bt2020"
	}
	gamut, wide := map[string][3]rgb{ // From linear light in those primaries to sRGB's.
		"bt2020":   {{1.6605, -0.5876, -0.0728}, {-0.1246, 1.1329, -0.0083}, {-0.0182, -0.1006, 1.1187}},
		"smpte432": {{1.2249, -0.2249, 0}, {-0.0421, 1.0421, 0}, {-0.0196, -0.0786, 1.0983}},
	}[primaries]
	if toLight == nil && !wide {
		return "", nil
	}
	table := cube(func(c rgb) rgb {
		if toLight == nil {
			c = c.each(fromSRGB)
		} else {
			c = toLight(c)
		}
		if wide {
			c = rgb{c.dot(gamut[0]), c.dot(gamut[1]), c.dot(gamut[2])}
		}
		if toLight != nil {
			c = compress(c)
		}
		return c.each(toSRGB)
	})
	return "format=gbrp12le,lut3d=colours.cube,", j.Write("colours.cube", table)
}

func cube(convert func(rgb) rgb) *bytes.Buffer {
	const side = 33
	table := bytes.NewBufferString(fmt.Sprintln("LUT_3D_SIZE", side))
	for i := range side * side * side {
		c := convert(rgb{float64(i % side), float64(i / side % side), float64(i / side / side)}.each(func(v float64) float64 { return v / (side - 1) }))
		fmt.Fprintf(table, "%.4f %.4f %.4f\n", c[0], c[1], c[2])
	}
	return table
}

func (c rgb) each(f func(float64) float64) rgb { return rgb{f(c[0]), f(c[1]), f(c[2])} }
func (c rgb) dot(d rgb) float64                { return c[0]*d[0] + c[1]*d[1] + c[2]*d[2] }

// HDR light is counted in diffuse whites (ITU-R BT.2408), and taken to peak at 1,000 nits.
const (
	whiteNits = 203
	peak      = 1000.0 / whiteNits
)

// fromPQ and fromHLG are the display functions of ITU-R BT.2100.
func fromPQ(c rgb) rgb {
	const m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
	return c.each(func(v float64) float64 {
		p := math.Pow(v, 1/m2)
		return 10_000 / float64(whiteNits) * math.Pow(max(p-c1, 0)/(c2-c3*p), 1/m1)
	})
}

func fromHLG(signal rgb) rgb {
	const a, b, c, systemGamma = 0.17883277, 0.28466892, 0.55991073, 1.2
	scene := signal.each(func(v float64) float64 {
		if v <= 0.5 {
			return v * v / 3
		}
		return (math.Exp((v-c)/a) + b) / 12
	})
	gain := peak * math.Pow(scene.dot(rgb{0.2627, 0.6780, 0.0593}), systemGamma-1)
	return scene.each(func(v float64) float64 { return v * gain })
}

// compress leaves shadows and mid-tones alone, and rolls the rest off so that the peak is white. All
// channels are scaled alike, which keeps hues.
func compress(c rgb) rgb {
	const knee, end = 0.35, (peak - 0.35) / (1 - 0.35)
	brightest := max(c[0], c[1], c[2])
	if brightest <= knee {
		return c
	}
	t := min((brightest-knee)/(1-knee), end)
	scale := (knee + (1-knee)*t*(1+t/(end*end))/(1+t)) / brightest
	return c.each(func(v float64) float64 { return v * scale })
}

func fromSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

func toSRGB(v float64) float64 {
	if v = min(max(v, 0), 1); v <= 0.0031308 {
		return v * 12.92
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}
