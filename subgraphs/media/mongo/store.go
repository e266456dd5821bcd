// Package mongo owns the storage on MongoDB of what is known of uploads.
package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	outbox "tidings/internal/events/mongo"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/mongodb"
	"tidings/subgraphs/media"
)

// Store implements media.Store.
type Store struct {
	*outbox.Outbox
	uploads mongodb.Collection[upload]
	keys    mongodb.Keys
}

type upload struct {
	ID      id.ID   `bson:"_id"`
	OwnerID id.ID   `bson:"owner"`
	AltText *string `bson:"altText"`
	Content content `bson:"content"`
	Version int64   `bson:"version"`
}

// content is the stored form of media.Content.
type content struct {
	Status          media.Status `bson:"status"`
	Failure         *string      `bson:"failure,omitempty"`
	Kind            *media.Kind  `bson:"kind,omitempty"`
	Width           *int         `bson:"width,omitempty"`
	Height          *int         `bson:"height,omitempty"`
	DurationSeconds *float64     `bson:"durationSeconds,omitempty"`
	BlurHash        *string      `bson:"blurHash,omitempty"`
	Colour          *string      `bson:"colour,omitempty"`
	Files           []media.File `bson:"files,omitempty"`
	Percent         int          `bson:"percent,omitempty"`
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{
		Outbox:  outbox.NewOutbox(db, "media"),
		uploads: mongodb.Declare[upload](db, "media", mongodb.Index{"owner", "_id"}, mongodb.Index{"due", "_id"}),
		keys:    mongodb.DeclareKeys(db, "media_keys"),
	}
}

// Create implements media.Store.
func (s *Store) Create(ctx context.Context, m media.Media, key idempotency.Key, event events.Event) error {
	created := upload{ID: m.ID, OwnerID: m.OwnerID, AltText: m.AltText, Content: content(m.Content), Version: 1}
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		if err := s.keys.Claim(ctx, m.OwnerID, key, m.ID); err != nil {
			return nil, err
		}
		return []events.Event{event.At(1)}, s.uploads.Insert(ctx, created)
	})
}

// Keyed implements media.Store.
func (s *Store) Keyed(ctx context.Context, owner id.ID, key idempotency.Key) (id.ID, error) {
	return s.keys.Made(ctx, owner, key)
}

// Finish implements media.Store.
func (s *Store) Finish(ctx context.Context, mediaID id.ID, c media.Content, event events.Event) (bool, error) {
	if err := s.change(ctx, bson.M{"_id": mediaID, "content.status": media.Processing}, bson.M{"content": content(c)}, event); err != nil {
		return false, err
	}
	_, exists, err := s.uploads.One(ctx, bson.M{"_id": mediaID})
	return exists, err
}

// SetPercent implements media.Store.
func (s *Store) SetPercent(ctx context.Context, mediaID id.ID, percent int) error {
	return s.uploads.Update(ctx, mongodb.Update{
		Filter: bson.M{"_id": mediaID, "content.status": media.Processing}, Change: bson.M{"$max": bson.M{"content.percent": percent}},
	})
}

// SetAltText implements media.Store.
func (s *Store) SetAltText(ctx context.Context, mediaID id.ID, altText *string, event events.Event) error {
	return s.change(ctx, bson.M{"_id": mediaID, "altText": bson.M{"$ne": altText}}, bson.M{"altText": altText}, event)
}

// change sets fields of the media that matches, if any does, and commits the event at its new version.
func (s *Store) change(ctx context.Context, filter, fields bson.M, event events.Event) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		changed, found, err := s.uploads.Modify(ctx, filter, bson.M{"$set": fields, "$inc": bson.M{"version": 1}})
		if !found {
			return nil, err
		}
		return []events.Event{event.At(changed.Version)}, nil
	})
}

// Delete implements media.Store.
func (s *Store) Delete(ctx context.Context, ids []id.ID) error {
	if err := s.keys.Free(ctx, ids...); err != nil {
		return err
	}
	return s.uploads.Delete(ctx, bson.M{"_id": mongodb.In(ids)})
}

// Media implements media.Store.
func (s *Store) Media(ctx context.Context, ids []id.ID) (map[id.ID]*media.Media, error) {
	uploads, err := s.uploads.Find(ctx, bson.M{"_id": mongodb.In(ids)})
	found := make(map[id.ID]*media.Media, len(uploads))
	for _, u := range uploads {
		found[u.ID] = &media.Media{ID: u.ID, OwnerID: u.OwnerID, AltText: u.AltText, Content: media.Content(u.Content), Version: u.Version}
	}
	return found, err
}
