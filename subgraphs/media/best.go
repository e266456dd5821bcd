package media

import (
	"cmp"
	"math"
	"slices"

	"tidings/internal/device"
	"tidings/internal/scalar"
	"tidings/subgraphs/media/internal/picture"
)

const (
	unknownViewport = 720
	// A picture this much narrower than the screen is stretched too little to notice.
	closeEnough = 0.9
)

// best chooses the lightest of the files that looks right on the device and suits its link.
func best(files []File, d device.Device) (File, bool) {
	formats := d.Formats
	if len(formats) == 0 {
		formats = []device.Format{device.JPEG, device.PNG}
	}
	files = keep(files, func(f File) bool { return slices.Contains(formats, f.Format) })
	if len(files) == 0 {
		return File{}, false
	}
	width, bytes := needs(d)
	bytes = max(bytes, slices.MinFunc(files, byWeight).ByteSize)
	files = keep(files, func(f File) bool { return f.ByteSize <= bytes })
	if transparent := keep(files, func(f File) bool { return f.Alpha }); len(transparent) > 0 {
		files = transparent
	}
	width = min(width, slices.MaxFunc(files, byWidth).Width)
	return slices.MinFunc(keep(files, func(f File) bool { return f.Width >= width }), byWeight), true
}

// needs returns the fewest pixels across that look right on the device, and the most bytes that
// its link should carry for one picture.
func needs(d device.Device) (width, bytes int) {
	sharpest, bytes := 2.75, math.MaxInt
	switch network := scalar.OrZero(d.Network); {
	case network == device.Slow2G, network == device.Net2G:
		sharpest, bytes = 1, picture.LightBytes
	case scalar.OrZero(d.SaveData):
		sharpest, bytes = 1, 100_000
	case network == device.Net3G:
		sharpest, bytes = 2, 200_000
	}
	if d.MemoryGB != nil && *d.MemoryGB <= 1 {
		sharpest = min(sharpest, 2)
	}
	viewport := cmp.Or(scalar.OrZero(d.ViewportWidth), unknownViewport)
	ratio := min(cmp.Or(scalar.OrZero(d.PixelRatio), 1), sharpest)
	return int(float64(viewport) * ratio * closeEnough), bytes
}

func keep(files []File, wanted func(File) bool) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !wanted(f) })
}

func byWeight(a, b File) int { return cmp.Compare(a.ByteSize, b.ByteSize) }
func byWidth(a, b File) int  { return cmp.Compare(a.Width, b.Width) }
