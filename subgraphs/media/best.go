package media

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"tidings/internal/device"
	"tidings/internal/scalar"
	"tidings/subgraphs/media/internal/picture"
)

const (
	unknownViewport = 720
	// A picture this much narrower than the screen is stretched too little to notice.
	closeEnough = 0.9
)

// needs is what a device asks of a rendition.
type needs struct {
	formats []device.Format
	width   int // The fewest pixels across that look right.
	bytes   int // The most that its link should carry for one picture.
	bitrate int // And for one that moves.
	metered bool
}

func needsOf(d device.Device) needs {
	n, sharpest := needs{formats: d.Formats, bytes: math.MaxInt, bitrate: math.MaxInt}, 2.75
	if len(n.formats) == 0 {
		n.formats = []device.Format{device.JPEG, device.PNG, device.H264}
	}
	switch network := scalar.OrZero(d.Network); {
	case network == device.Slow2G, network == device.Net2G:
		sharpest, n.bytes, n.bitrate, n.metered = 1, picture.LightBytes, 100_000, true
	case scalar.OrZero(d.SaveData):
		sharpest, n.bytes, n.bitrate, n.metered = 1, 100_000, 300_000, true
	case network == device.Net3G:
		sharpest, n.bytes, n.bitrate = 2, 200_000, 600_000
	}
	if d.MemoryGB != nil && *d.MemoryGB <= 1 {
		sharpest = min(sharpest, 2)
	}
	viewport := cmp.Or(scalar.OrZero(d.ViewportWidth), unknownViewport)
	n.width = int(float64(viewport) * min(cmp.Or(scalar.OrZero(d.PixelRatio), 1), sharpest) * closeEnough)
	return n
}

// ClassOf names the devices that are given the same renditions as this one.
func ClassOf(d device.Device) string {
	n := needsOf(d)
	class := strconv.AppendBool(make([]byte, 0, 96), n.metered)
	for _, limit := range []int{n.width, n.bytes, n.bitrate} {
		class = strconv.AppendInt(append(class, ' '), int64(limit), 36)
	}
	for _, format := range n.formats {
		class = append(append(class, ' '), format...)
	}
	return string(class)
}

// best chooses the lightest of the files that looks right on the device and suits its link. What
// moves is shown still only to a device that can play none of it.
func best(files []File, d device.Device) (File, bool) {
	n := needsOf(d)
	moving := n.declared(files, true)
	if streams := keep(moving, func(f File) bool { return f.Format == device.HLS }); len(streams) > 0 {
		if n.metered { // On any other link, the player's own measure of it is better than a hint.
			return slices.MinFunc(streams, byBitrate), true
		}
		moving, n.bitrate = streams, math.MaxInt
	} else if videos := keep(moving, func(f File) bool { return f.Format == device.H264 }); len(videos) > 0 {
		moving = videos
	} else if n.metered {
		// An animated picture starts by itself, so it must be as light as a still one.
		moving = keep(moving, func(f File) bool { return f.ByteSize <= n.bytes })
	}
	if len(moving) == 0 {
		return bestStill(files, d)
	}
	bitrate := max(n.bitrate, slices.MinFunc(moving, byBitrate).Bitrate)
	moving = n.wideEnough(keep(moving, func(f File) bool { return f.Bitrate <= bitrate }))
	// Of two rungs of one size, the lower is only for links that need it.
	narrowest := slices.MinFunc(moving, byWidth).Width
	if moving = keep(moving, func(f File) bool { return f.Width == narrowest }); moving[0].Format == device.H264 {
		return moving[len(moving)-1], true
	}
	return slices.MinFunc(moving, byBitrate), true
}

func bestStill(files []File, d device.Device) (File, bool) {
	n := needsOf(d)
	if files = n.declared(files, false); len(files) == 0 {
		return File{}, false
	}
	bytes := max(n.bytes, slices.MinFunc(files, byWeight).ByteSize)
	files = keep(files, func(f File) bool { return f.ByteSize <= bytes })
	if transparent := keep(files, func(f File) bool { return f.Alpha }); len(transparent) > 0 {
		files = transparent
	}
	// A JPEG that is lighter than the WebP of its size is so by looking worse.
	outdone := func(f File) bool {
		return f.Format == device.JPEG && slices.ContainsFunc(files, func(other File) bool { return other.Format == device.WebP && other.Width == f.Width })
	}
	return slices.MinFunc(slices.DeleteFunc(n.wideEnough(files), outdone), byWeight), true
}

func autoplays(files []File, d device.Device) bool {
	file, _ := best(files, d)
	return file.Moves() && !needsOf(d).metered
}

func (n needs) declared(files []File, moving bool) []File {
	return keep(files, func(f File) bool { return !f.Part && f.Moves() == moving && slices.Contains(n.formats, f.Format) })
}

// wideEnough keeps the widest if none is.
func (n needs) wideEnough(files []File) []File {
	width := min(n.width, slices.MaxFunc(files, byWidth).Width)
	return keep(files, func(f File) bool { return f.Width >= width })
}

func keep(files []File, wanted func(File) bool) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !wanted(f) })
}

func byWeight(a, b File) int  { return cmp.Compare(a.ByteSize, b.ByteSize) }
func byWidth(a, b File) int   { return cmp.Compare(a.Width, b.Width) }
func byBitrate(a, b File) int { return cmp.Compare(a.Bitrate, b.Bitrate) }
