package media

import (
	"fmt"
	"strings"

	"tidings/internal/device"
)

// File is a stored rendition. Its JSON is the stored form.
type File struct {
	Name     string        `json:"name"` // The last element of its URL and of its blob key.
	Format   device.Format `json:"format"`
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	ByteSize int           `json:"byteSize"`
	Alpha    bool          `json:"alpha,omitempty"` // Whether it has transparent pixels.
	// Bitrate is the bits a second that one which moves needs. A still one has none.
	Bitrate int `json:"bitrate,omitempty"`
	// Later marks one that is made on first request. Its ByteSize is an estimate.
	Later bool `json:"later,omitempty"`
	// Part marks one that only a playlist leads to.
	Part bool `json:"part,omitempty"`
}

// MimeType returns the Content-Type that the file is served with.
func (f File) MimeType() string {
	return map[device.Format]string{
		device.JPEG: "image/jpeg", device.PNG: "image/png", device.WebP: "image/webp", device.AVIF: "image/avif",
		device.H264: "video/mp4", device.HLS: "application/vnd.apple.mpegurl",
	}[f.Format]
}

// Moves reports whether it is a video, a stream or an animated picture.
func (f File) Moves() bool { return f.Bitrate > 0 }

// ExactSize returns the length of what its URL leads to, or nil if that is not known.
func (f File) ExactSize() *int {
	if f.Later || f.Format == device.HLS {
		return nil
	}
	return &f.ByteSize
}

// Rendition is a file, and where one viewer can fetch it.
type Rendition struct {
	File
	URL string
}

// Renditions returns every size and format, narrowest first.
func (m *Media) Renditions() []Rendition {
	renditions := make([]Rendition, 0, len(m.Files))
	for _, file := range m.Files {
		if !file.Part {
			renditions = append(renditions, m.link.to(file))
		}
	}
	return renditions
}

// Best returns the lightest rendition that looks right on the device, or nil if it can show none.
func (m *Media) Best(d device.Device) *Rendition { return m.chosen(best(m.Files, d)) }

// Poster is Best among the still renditions.
func (m *Media) Poster(d device.Device) *Rendition { return m.chosen(bestStill(m.Files, d)) }

// Autoplay reports whether Best may start by itself on the device.
func (m *Media) Autoplay(d device.Device) bool { return autoplays(m.Files, d) }

func (m *Media) chosen(file File, found bool) *Rendition {
	if !found {
		return nil
	}
	return new(m.link.to(file))
}

// Srcset returns the still renditions of a format as HTML's attribute lists them, or nil if there are none.
func (m *Media) Srcset(format device.Format) *string {
	var candidates []string
	for _, r := range m.Renditions() {
		if r.Format == format && !r.Moves() {
			candidates = append(candidates, fmt.Sprintf("%s %dw", r.URL, r.Width))
		}
	}
	if candidates == nil {
		return nil
	}
	return new(strings.Join(candidates, ", "))
}
