package media

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
)

const (
	// UnusedLifetime is how long media may wait to be put in a post or made an avatar.
	UnusedLifetime = 24 * time.Hour
	// RecheckInterval is how often an avatar is looked at, in case it has been replaced.
	RecheckInterval = 7 * 24 * time.Hour

	forever       = 200 * 365 * 24 * time.Hour
	expiryBatch   = 200
	expiryBatches = 100 // In one sweep.
)

// ExpiryStore is the part of a Store that knows when each media is next due to be checked for use.
// That time only moves forward. New media has none.
type ExpiryStore interface {
	// Due returns some media that is condemned, or due, or has no time and an ID below newest.
	Due(ctx context.Context, now time.Time, newest id.ID, limit int) ([]id.ID, error)
	// Postpone makes media due no sooner than a time.
	Postpone(ctx context.Context, ids []id.ID, until time.Time) error
	// Reserve is Postpone for those of the media that are the owner's and not condemned. It counts them.
	Reserve(ctx context.Context, owner id.ID, ids []id.ID, until time.Time) (int, error)
	// Condemn marks and returns those of the media that have not been postponed past now.
	Condemn(ctx context.Context, ids []id.ID, now time.Time) ([]id.ID, error)
}

// Uses is what expiry asks of others.
type Uses struct {
	// Avatars returns the accounts' profile pictures, whatever their standing.
	Avatars func(ctx context.Context, accounts []id.ID) ([]id.ID, error)
	// Promised returns a time until which media is to be kept though its ID is old, or the zero time.
	Promised func(ctx context.Context, media id.ID) (time.Time, error)
}

// Reserve keeps an owner's media from expiring while it is being attached, or refuses it if that is
// too late. Expire condemns only what nobody has reserved lately, so one of the two always loses.
func (s *Service) Reserve(ctx context.Context, owner id.ID, field string, media []id.ID) error {
	media = id.Unique(media)
	reserved, err := s.deps.Store.Reserve(ctx, owner, media, s.deps.Now().Add(UnusedLifetime))
	if err == nil && reserved < len(media) {
		return fault.In(field, fault.NotFound, "%s names media that is not among your uploads", field)
	}
	return err
}

// Expire removes media that is due and not in use. It stops at the first question that it cannot have answered.
func (s *Service) Expire(ctx context.Context, uses Uses) error {
	for range expiryBatches {
		now := s.deps.Now()
		newest := id.NewSource(func() time.Time { return now.Add(-UnusedLifetime) }).New(id.Media)
		due, err := s.deps.Store.Due(ctx, now, newest, expiryBatch)
		if len(due) == 0 {
			return err
		}
		kept, err := s.keptFor(ctx, uses, due, now)
		if err != nil {
			return err
		}
		for span, ids := range kept {
			if span > 0 {
				err = errors.Join(err, s.deps.Store.Postpone(ctx, ids, now.Add(span)))
			}
		}
		if err := errors.Join(err, s.expire(ctx, kept[0], now)); err != nil {
			return err
		}
	}
	return nil
}

// keptFor groups media by how long it is to be left alone.
func (s *Service) keptFor(ctx context.Context, uses Uses, ids []id.ID, now time.Time) (map[time.Duration][]id.ID, error) {
	found, err := s.deps.Store.Media(ctx, ids)
	if err != nil {
		return nil, err
	}
	owners := id.Each(slices.Collect(maps.Values(found)), func(m *Media) id.ID { return m.OwnerID })
	posts, postsErr := s.deps.Posts.Attachments(ctx, auth.Viewer{}, ids)
	avatars, avatarsErr := uses.Avatars(ctx, owners)
	absent, absentErr := s.deps.Absentees.Among(ctx, owners...)
	if err := errors.Join(postsErr, avatarsErr, absentErr); err != nil {
		return nil, err
	}
	kept := map[time.Duration][]id.ID{}
	for mediaID, m := range found {
		var span time.Duration
		switch {
		case posts[mediaID] != unattached:
			span = forever // It goes with its post.
		case slices.Contains(avatars, mediaID), absent[m.OwnerID]:
			span = RecheckInterval
		default:
			promised, err := uses.Promised(ctx, mediaID)
			if err != nil {
				return nil, err
			}
			span = max(0, promised.Sub(now))
		}
		kept[span] = append(kept[span], mediaID)
	}
	return kept, nil
}

// expire removes blobs before and after rows, for the reasons that Erase does.
func (s *Service) expire(ctx context.Context, unused []id.ID, now time.Time) error {
	if len(unused) == 0 {
		return nil
	}
	condemned, err := s.deps.Store.Condemn(ctx, unused, now)
	if err != nil || len(condemned) == 0 {
		return err
	}
	if err := s.EraseBlobs(ctx, condemned); err != nil {
		return err
	}
	return errors.Join(s.deps.Store.Erase(ctx, condemned), s.EraseBlobs(ctx, condemned))
}

// DropUnrecorded removes an original that an interrupted UploadAs has left without a row.
func (s *Service) DropUnrecorded(ctx context.Context, media id.ID) error {
	found, err := s.deps.Store.Media(ctx, []id.ID{media})
	if err != nil || len(found) > 0 {
		return err
	}
	return s.EraseBlobs(ctx, []id.ID{media})
}
