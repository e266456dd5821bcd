package media

import (
	"context"
	"time"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/id"
)

// reviewWindow is short, since a review URL grants what its holder could not otherwise see.
const reviewWindow = 15 * time.Minute

// Staff reports whether an account is a moderator or an admin, and in good standing.
type Staff func(ctx context.Context, user id.ID) (bool, error)

// Review returns media whoever may see it, with URLs that work while the reviewer is staff. The
// caller has checked that the reviewer may ask about this media.
func (s *Service) Review(ctx context.Context, reviewer id.ID, ids []id.ID) (map[id.ID]*Media, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := s.deps.Store.Media(ctx, ids)
	if err != nil {
		return nil, err
	}
	posts, err := s.deps.Posts.Attachments(ctx, auth.Viewer{}, ids)
	if err != nil {
		return nil, err
	}
	for mediaID, m := range found {
		if m.link = s.signedLink(asReviewer, mediaID, reviewer); posts[mediaID] == audience.Deleted {
			delete(found, mediaID)
		}
	}
	return found, nil
}

// underReview returns nil unless the reviewer is still staff.
func (s *Service) underReview(ctx context.Context, reviewer, media id.ID) (*Media, error) {
	if staff, err := s.deps.Staff(ctx, reviewer); err != nil || !staff {
		return nil, err
	}
	found, err := s.Review(ctx, reviewer, []id.ID{media})
	return found[media], err
}
