package media

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/idempotency"
)

// Store keeps what is known of uploads. A write commits its event with it, at the media's new
// version, which starts at 1. A write that finds nothing to change commits no event.
type Store interface {
	PersonalStore
	ProgressStore
	ExpiryStore

	// Create adds media, or gives an idempotency.RepeatError. Deleting the media frees its key.
	Create(ctx context.Context, m Media, key idempotency.Key, event events.Event) error
	// Keyed returns the media that an account's key has made, or the empty ID.
	Keyed(ctx context.Context, owner id.ID, key idempotency.Key) (id.ID, error)
	// Finish replaces the content of media that is still Processing. It reports whether the media
	// exists, whatever its status.
	Finish(ctx context.Context, media id.ID, content Content, event events.Event) (exists bool, err error)
	// SetAltText replaces the description of media, or clears it with nil.
	SetAltText(ctx context.Context, media id.ID, altText *string, event events.Event) error
	// Delete removes those of the media that exist.
	Delete(ctx context.Context, ids []id.ID) error

	// Media returns the media that exist, as values that the caller may change.
	Media(ctx context.Context, ids []id.ID) (map[id.ID]*Media, error)
}

// Originals have a prefix of their own, so that a lifecycle rule can move them to cold storage.
func originalPrefix(media id.ID) string  { return "originals/" + string(media) + "/" }
func renditionPrefix(media id.ID) string { return "renditions/" + string(media) + "/" }

func originalKey(media id.ID) string             { return originalPrefix(media) + "file" }
func renditionKey(media id.ID, file File) string { return renditionPrefix(media) + file.Name }
