// Package media owns uploads: taking them in, making their renditions, choosing one for a device,
// and serving it to those who may see it.
package media

import (
	"tidings/internal/device"
	"tidings/internal/id"
)

// Kind is what a file holds.
type Kind string

// Photo is a still picture.
const Photo Kind = "PHOTO"

// Status is how far the processing of a file has got.
type Status string

// The values of the MediaStatus enum.
const (
	Processing Status = "PROCESSING"
	Ready      Status = "READY"
	Failed     Status = "FAILED"
)

// Media is one upload.
type Media struct {
	ID      id.ID
	OwnerID id.ID
	AltText *string
	Content
	Version int64

	link link // Set for the viewer who loaded it.
}

// IsEntity marks a federation entity.
func (Media) IsEntity() {}

// Content is what has been learnt from an upload, and made of it. A nil field is unknown, or does
// not apply.
type Content struct {
	Status          Status
	Failure         *string
	Kind            *Kind
	Width, Height   *int // As displayed.
	DurationSeconds *float64
	Files           []File // Narrowest first.
}

// File is a stored rendition. Its JSON is the stored form.
type File struct {
	Name     string        `json:"name"` // The last element of its URL and of its blob key.
	Format   device.Format `json:"format"`
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	ByteSize int           `json:"byteSize"`
	Alpha    bool          `json:"alpha,omitempty"` // Whether it has transparent pixels.
}

// MimeType returns the Content-Type that the file is served with.
func (f File) MimeType() string {
	switch f.Format {
	case device.JPEG:
		return "image/jpeg"
	case device.PNG:
		return "image/png"
	case device.WebP:
		return "image/webp"
	default:
		return "application/octet-stream"
	}
}

// Rendition is a file, and where one viewer can fetch it.
type Rendition struct {
	File
	URL string
}

// Renditions returns every size and format, narrowest first.
func (m *Media) Renditions() []Rendition {
	renditions := make([]Rendition, len(m.Files))
	for i, file := range m.Files {
		renditions[i] = m.link.to(file)
	}
	return renditions
}

// Best returns the lightest rendition that looks right on the device, or nil if it can show none.
func (m *Media) Best(d device.Device) *Rendition {
	file, found := best(m.Files, d)
	if !found {
		return nil
	}
	return new(m.link.to(file))
}
