// Package device owns what is known of a caller's screen, link and decoders, and how that is read
// from a request.
package device

import (
	"cmp"
	"context"
	"slices"

	"tidings/internal/fault"
)

// Network is the effective quality of a link.
type Network string

// The values of the Network enum.
const (
	Slow2G Network = "SLOW_2G"
	Net2G  Network = "NET_2G"
	Net3G  Network = "NET_3G"
	Net4G  Network = "NET_4G"
)

// Format is something that a device can decode.
type Format string

// The values of the MediaFormat enum.
const (
	JPEG Format = "JPEG"
	PNG  Format = "PNG"
	WebP Format = "WEBP"
	AVIF Format = "AVIF"
	H264 Format = "H264"
	HLS  Format = "HLS"
)

func (n Network) known() bool { return slices.Contains([]Network{Slow2G, Net2G, Net3G, Net4G}, n) }

func (f Format) known() bool { return slices.Contains([]Format{JPEG, PNG, WebP, AVIF, H264, HLS}, f) }

// Device describes a caller. A nil field is unknown. Its JSON is that of DeviceInput, and is also
// how a login session stores it.
type Device struct {
	ViewportWidth *int     `json:"viewportWidth,omitempty"` // In CSS pixels.
	PixelRatio    *float64 `json:"pixelRatio,omitempty"`
	MemoryGB      *float64 `json:"memoryGb,omitempty"`
	Network       *Network `json:"network,omitempty"`
	SaveData      *bool    `json:"saveData,omitempty"`
	Formats       []Format `json:"formats,omitempty"`
}

// Over returns d, with what it leaves unknown taken from base.
func (d Device) Over(base Device) Device {
	if len(d.Formats) == 0 {
		d.Formats = base.Formats
	}
	d.ViewportWidth = cmp.Or(d.ViewportWidth, base.ViewportWidth)
	d.PixelRatio = cmp.Or(d.PixelRatio, base.PixelRatio)
	d.MemoryGB = cmp.Or(d.MemoryGB, base.MemoryGB)
	d.Network = cmp.Or(d.Network, base.Network)
	d.SaveData = cmp.Or(d.SaveData, base.SaveData)
	return d
}

// Bounds, far above any real device.
const (
	maxViewportWidth = 100_000
	maxPixelRatio    = 100
	maxMemoryGB      = 100_000
	maxFormats       = 32
)

// Validate refuses values that no device has.
func (d Device) Validate() error {
	switch {
	case !within(d.ViewportWidth, maxViewportWidth):
		return fault.Invalid("viewportWidth", "viewportWidth must be from 1 to %d", maxViewportWidth)
	case !within(d.PixelRatio, maxPixelRatio):
		return fault.Invalid("pixelRatio", "pixelRatio must be above 0 and at most %d", maxPixelRatio)
	case !within(d.MemoryGB, maxMemoryGB):
		return fault.Invalid("memoryGb", "memoryGb must be above 0 and at most %d", maxMemoryGB)
	case d.Network != nil && !d.Network.known():
		return fault.Invalid("network", "network must be SLOW_2G, NET_2G, NET_3G or NET_4G")
	case len(d.Formats) > maxFormats:
		return fault.In("formats", fault.LimitExceeded, "formats can list at most %d", maxFormats)
	case slices.ContainsFunc(d.Formats, func(f Format) bool { return !f.known() }):
		return fault.Invalid("formats", "formats can hold JPEG, PNG, WEBP, AVIF, H264 and HLS")
	}
	return nil
}

func within[N int | float64](value *N, most N) bool {
	return value == nil || *value > 0 && *value <= most
}

type deviceKey struct{}

// With returns a context that carries what the request or connection said of its device.
func With(ctx context.Context, d Device) context.Context {
	return context.WithValue(ctx, deviceKey{}, d)
}

// From returns the device that ctx carries, or an unknown one.
func From(ctx context.Context) Device {
	d, _ := ctx.Value(deviceKey{}).(Device)
	return d
}
