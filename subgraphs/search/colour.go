package search

import (
	"encoding/hex"
	"math"
	"strings"
)

// colourName returns the everyday name of #rrggbb, or "" for anything else. It goes by hue, since a
// photo's colours are muted, and by distance most would be nearest to grey.
func colourName(colour string) string {
	rgb, err := hex.DecodeString(strings.TrimPrefix(colour, "#"))
	if err != nil || len(rgb) != 3 {
		return ""
	}
	hue, saturation, value := hsv(float64(rgb[0])/255, float64(rgb[1])/255, float64(rgb[2])/255)
	neutral, reddish := saturation < 0.15, hue < 15 || hue >= 345
	switch {
	case value < 0.15, value < 0.22 && saturation < 0.5:
		return "black"
	case neutral && value > 0.85:
		return "white"
	case neutral, saturation*value < 0.08:
		return "grey"
	case reddish && saturation < 0.5 && value > 0.7:
		return "pink"
	case reddish:
		return "red"
	case hue < 45 && (value < 0.7 || saturation < 0.45):
		return "brown"
	case hue < 45:
		return "orange"
	case hue < 70 && value >= 0.6:
		return "yellow"
	case hue < 165:
		return "green"
	case hue < 190:
		return "teal"
	case hue < 255:
		return "blue"
	case hue < 295, value < 0.65:
		return "purple"
	default:
		return "pink"
	}
}

// hsv gives the hue in degrees. All else is from 0 to 1.
func hsv(r, g, b float64) (hue, saturation, value float64) {
	value = max(r, g, b)
	chroma := value - min(r, g, b)
	switch {
	case chroma == 0:
		return 0, 0, value
	case value == r:
		hue = (g - b) / chroma
	case value == g:
		hue = (b-r)/chroma + 2
	default:
		hue = (r-g)/chroma + 4
	}
	return math.Mod(60*hue+360, 360), chroma / value, value
}
