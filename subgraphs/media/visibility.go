package media

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// access is how a viewer may see media.
type access int

const (
	denied access = iota
	private
	public
)

// unattached is the Exposure of media that Posts leaves out.
const unattached audience.Exposure = 0

func decide(post audience.Exposure, avatar, owner bool) access {
	switch {
	case post == audience.Deleted, post == audience.TakenDown:
		return denied
	case avatar, post == audience.Public:
		return public
	case post == audience.Restricted, post == unattached && owner:
		return private
	default:
		return denied
	}
}

// Media returns the media that the viewer may see, with URLs that work for that viewer.
func (s *Service) Media(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*Media, error) {
	found, err := s.deps.Store.Media(ctx, ids)
	if len(found) == 0 {
		return nil, err
	}
	ids = slices.Collect(maps.Keys(found))
	posts, err := s.deps.Posts.Attachments(ctx, viewer, ids)
	if err != nil {
		return nil, err
	}
	avatars, err := s.deps.Avatars.Avatars(ctx, id.Each(ids, func(m id.ID) id.ID { return found[m].OwnerID }))
	if err != nil {
		return nil, err
	}
	for mediaID, m := range found {
		switch decide(posts[mediaID], avatars[mediaID], m.OwnerID == viewer.UserID) {
		case public:
			m.link = s.plainLink(mediaID)
		case private:
			m.link = s.signedLink(asViewer, mediaID, viewer.UserID)
		default:
			delete(found, mediaID)
		}
	}
	return found, nil
}

// Visible returns those of the media that the viewer may see.
func (s *Service) Visible(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error) {
	found, err := s.Media(ctx, viewer, ids)
	return id.Set(slices.Collect(maps.Keys(found))), err
}

// CheckUsable refuses, naming the field, any media that is not the owner's to show. Media that is
// still Processing is usable.
func (s *Service) CheckUsable(ctx context.Context, owner id.ID, field string, media []id.ID) error {
	if len(media) == 0 {
		return nil
	}
	found, err := s.Media(ctx, auth.Viewer{UserID: owner}, media)
	if err != nil {
		return err
	}
	for _, mediaID := range media {
		switch m := found[mediaID]; {
		case m == nil || m.OwnerID != owner:
			return fault.In(field, fault.NotFound, "%s names media that is not among your uploads", field)
		case m.Status == Failed:
			return fault.Invalid(field, "%s names media that could not be processed: %s", field, *m.Failure)
		}
	}
	return s.Reserve(ctx, owner, field, media)
}

// one returns nil for media that the viewer may not see.
func (s *Service) one(ctx context.Context, viewer auth.Viewer, media id.ID) (*Media, error) {
	found, err := s.Media(ctx, viewer, []id.ID{media})
	return found[media], err
}
