// Package media owns uploads: taking them in, making their renditions, choosing one for a device,
// and serving it to those who may see it.
package media

import "tidings/internal/id"

// Kind is what a file holds.
type Kind string

// The values of the MediaKind enum.
const (
	Photo     Kind = "PHOTO"
	Animation Kind = "ANIMATION"
	Video     Kind = "VIDEO"
)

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

// Settled reports whether the media shows the same to every viewer for as long as its version stands. Progress
// moves without a version, and a signed URL is one viewer's.
func (m *Media) Settled() bool { return m.Status != Processing && m.link.query == "" }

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
	BlurHash        *string
	Colour          *string // The dominant one, as #rrggbb.
	Files           []File  // Narrowest first.
	Percent         int     // How much of the processing is done, while that goes on.
}

// Progress returns how much of the processing is done, from 0 to 1.
func (c Content) Progress() float64 {
	if c.Status != Processing {
		return 1
	}
	return float64(c.Percent) / 100
}
