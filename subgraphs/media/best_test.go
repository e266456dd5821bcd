package media

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/device"
)

// files returns a ladder in the formats, whose bytes for each thousand pixels are given.
func files(alpha bool, weights map[device.Format]int, widths ...int) (all []File) {
	for _, width := range widths {
		for format, weight := range weights {
			all = append(all, File{
				Name: fmt.Sprintf("%d.%s", width, strings.ToLower(string(format))), Format: format, Width: width, Height: width,
				ByteSize: width * width * weight / 1000, Alpha: alpha && format != device.JPEG,
			})
		}
	}
	return all
}

func TestBest(t *testing.T) {
	type weights = map[device.Format]int
	var (
		photo   = files(false, weights{device.WebP: 100, device.JPEG: 150}, 160, 360, 720, 1080, 1920)
		small   = files(false, weights{device.WebP: 100, device.JPEG: 150}, 160, 300)
		noisy   = files(false, weights{device.WebP: 300, device.JPEG: 2000}, 160, 360, 720)
		coarse  = files(false, weights{device.WebP: 100, device.JPEG: 90}, 160, 360, 720)
		sticker = files(true, weights{device.WebP: 200, device.JPEG: 150, device.PNG: 2000}, 160, 360, 720)

		modern = []device.Format{device.AVIF, device.WebP, device.JPEG, device.PNG}
	)
	screen := func(width int, ratio float64) device.Device {
		return device.Device{ViewportWidth: &width, PixelRatio: &ratio, Formats: modern}
	}
	phone := screen(390, 3)
	on := func(network device.Network, d device.Device) device.Device {
		return device.Device{Network: &network}.Over(d)
	}
	only := func(formats ...device.Format) device.Device { return device.Device{Formats: formats} }

	for name, c := range map[string]struct {
		files  []File
		device device.Device
		want   string
	}{
		"an unknown device gets JPEG":               {photo, device.Device{}, "720.jpeg"},
		"or PNG, to keep transparency":              {sticker, device.Device{}, "720.png"},
		"the lightest declared format wins":         {photo, only(modern...), "720.webp"},
		"but not a JPEG that is just coarser":       {coarse, only(modern...), "720.webp"},
		"transparency wins over weight":             {sticker, only(modern...), "720.webp"},
		"but never over what was declared":          {sticker, only(device.JPEG), "720.jpeg"},
		"no format in common":                       {photo, only(device.AVIF, device.PNG), ""},
		"nothing made yet":                          {nil, phone, ""},
		"a thumbnail":                               {photo, screen(48, 3), "160.webp"},
		"slightly narrow is close enough":           {photo, screen(400, 1), "360.webp"},
		"too narrow is not":                         {photo, screen(420, 1), "720.webp"},
		"a dense screen":                            {photo, phone, "1080.webp"},
		"density beyond what eyes see is ignored":   {photo, screen(412, 4), "1080.webp"},
		"a desktop gets the widest":                 {photo, screen(2560, 2), "1920.webp"},
		"a small picture is all there is":           {small, phone, "300.webp"},
		"4G changes nothing":                        {photo, on(device.Net4G, phone), "1080.webp"},
		"3G lowers the density":                     {photo, on(device.Net3G, phone), "720.webp"},
		"3G bounds the bytes":                       {photo, on(device.Net3G, screen(1920, 1)), "1080.webp"},
		"little memory lowers the density":          {photo, device.Device{MemoryGB: new(0.5)}.Over(phone), "720.webp"},
		"Save-Data ignores density":                 {photo, device.Device{SaveData: new(true)}.Over(phone), "360.webp"},
		"Save-Data bounds the bytes":                {photo, device.Device{SaveData: new(true)}.Over(screen(1920, 1)), "720.webp"},
		"2G stays under 30 KB on any screen":        {photo, on(device.Net2G, screen(1920, 2)), "360.webp"},
		"slow 2G too":                               {photo, on(device.Slow2G, device.Device{}), "360.jpeg"},
		"2G goes narrower if it must":               {noisy, on(device.Net2G, phone), "160.webp"},
		"2G gives up transparency if it must":       {sticker, on(device.Net2G, device.Device{}), "360.jpeg"},
		"when all are too heavy, the lightest wins": {noisy, on(device.Net2G, device.Device{}), "160.jpeg"},
	} {
		got, found := best(c.files, c.device)
		assert.Equal(t, c.want, got.Name, name)
		assert.Equal(t, c.want != "", found, name)
	}
}

func TestBestOfWhatMoves(t *testing.T) {
	moving := func(name string, format device.Format, width, kbits int) File {
		return File{Name: name, Format: format, Width: width, Bitrate: kbits * 1000, ByteSize: kbits * 1000}
	}
	var (
		posters = files(false, map[device.Format]int{device.WebP: 100, device.JPEG: 150}, 160, 360, 720)
		video   = append(slices.Clone(posters),
			moving("144p.mp4", device.H264, 256, 94), moving("240p.mp4", device.H264, 426, 260), moving("360p.mp4", device.H264, 640, 560),
			moving("720p.mp4", device.H264, 1280, 1900), moving("light.m3u8", device.HLS, 426, 260), moving("all.m3u8", device.HLS, 1280, 1900),
			File{Name: "part.m4s", Format: device.H264, Bitrate: 1, Part: true}, File{Name: "part.m3u8", Format: device.HLS, Bitrate: 1, Part: true})
		tiny = append(slices.Clone(posters),
			moving("144p.mp4", device.H264, 160, 90), moving("240p.mp4", device.H264, 160, 200), moving("loop.webp", device.WebP, 160, 400))
		plain = append(slices.Clone(posters), moving("loop.webp", device.WebP, 160, 20), moving("loop.png", device.PNG, 160, 400))
	)
	phone := func(network device.Network, formats ...device.Format) device.Device {
		return device.Device{ViewportWidth: new(390), PixelRatio: new(3.0), Network: &network, Formats: formats}
	}
	saving := func(d device.Device) device.Device { return device.Device{SaveData: new(true)}.Over(d) }

	for name, c := range map[string]struct {
		files    []File
		device   device.Device
		want     string
		autoplay bool
	}{
		"an unknown device gets H.264":           {video, device.Device{}, "720p.mp4", true},
		"no more than the screen shows":          {video, device.Device{ViewportWidth: new(360)}, "240p.mp4", true},
		"3G bounds the bitrate":                  {video, phone(device.Net3G), "360p.mp4", true},
		"Save-Data bounds it further":            {video, saving(phone(device.Net4G)), "240p.mp4", false},
		"2G gets the lowest rung":                {video, phone(device.Net2G), "144p.mp4", false},
		"a player of HLS chooses for itself":     {video, phone(device.Net3G, device.H264, device.HLS), "all.m3u8", true},
		"though not on a metered link":           {video, saving(phone(device.Net4G, device.HLS)), "light.m3u8", false},
		"no video format leaves the poster":      {video, phone(device.Net4G, device.WebP), "720.webp", false},
		"nothing in common":                      {video, phone(device.Net4G, device.PNG), "", false},
		"the better of two rungs of one size":    {tiny, phone(device.Net4G, device.WebP, device.H264), "240p.mp4", true},
		"but not on 2G":                          {tiny, phone(device.Net2G, device.WebP, device.H264), "144p.mp4", false},
		"an animated WebP stands in for video":   {tiny, phone(device.Net4G, device.WebP), "loop.webp", true},
		"unless it is too heavy for the link":    {tiny, phone(device.Net2G, device.WebP), "360.webp", false},
		"the lighter animated picture":           {plain, phone(device.Net4G, device.WebP, device.PNG), "loop.webp", true},
		"an unknown device gets an animated PNG": {plain, device.Device{}, "loop.png", true},
	} {
		got, _ := best(c.files, c.device)
		assert.Equal(t, c.want, got.Name, name)
		assert.Equal(t, c.autoplay, autoplays(c.files, c.device), name)
	}
	poster, _ := bestStill(video, phone(device.Net2G, device.WebP, device.H264))
	assert.Equal(t, "360.webp", poster.Name)
}
