package media

import (
	"fmt"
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
