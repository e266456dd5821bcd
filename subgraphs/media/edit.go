package media

import (
	"context"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

// Change is an edit to media. A nil field stays as it is, and an empty one is cleared.
type Change struct {
	AltText *string
}

// Update edits media that the viewer has uploaded.
func (s *Service) Update(ctx context.Context, viewer auth.Viewer, media id.ID, change Change) (*Media, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	m, err := s.one(ctx, viewer, media)
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		return nil, fault.In("id", fault.NotFound, "there is no such media")
	case m.OwnerID != viewer.UserID:
		return nil, fault.In("id", fault.Forbidden, "only its uploader can edit media")
	case change.AltText == nil:
		return m, nil
	}
	altText := new(strings.TrimSpace(*change.AltText))
	if err := (text.Limit{Characters: 1500, Bytes: 15 << 10}).Check("altText", *altText); err != nil {
		return nil, err
	}
	if *altText == "" {
		altText = nil
	}
	if err := s.deps.Store.SetAltText(ctx, media, altText, events.New(s.deps.IDs, events.MediaChanged{MediaID: media})); err != nil {
		return nil, err
	}
	return s.one(ctx, viewer, media)
}
