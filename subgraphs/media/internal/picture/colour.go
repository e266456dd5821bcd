package picture

import (
	"bytes"
	"image"

	"github.com/kovidgoyal/imaging"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// toSRGB converts a picture from its ICC profile, possibly in place. As in a browser, a profile that
// is missing, damaged or meant for other channels leaves the colours as they are.
func toSRGB(img image.Image, profile []byte) image.Image {
	if len(profile) == 0 {
		return img
	}
	parsed, err := icc.NewProfileReader(bytes.NewReader(profile)).ReadProfile()
	if err != nil {
		return img
	}
	converted, err := imaging.ConvertToSRGB(parsed, imaging.Relative, true, img)
	if err != nil {
		return img
	}
	return converted
}
