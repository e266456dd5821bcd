package notifications

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/relation"
)

// maxActors bounds how many of a notification's acts are looked at.
const maxActors = 1000

// Visible tells which of the notifications the viewer may see.
func (s *Service) Visible(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error) {
	return s.anyShown(ctx, viewer, ids, "")
}

// anyShown tells which of the notifications show an act above a position. The latest act nearly
// always settles it, so only the others are read in full.
func (s *Service) anyShown(ctx context.Context, viewer auth.Viewer, ids []id.ID, above string) (map[id.ID]bool, error) {
	found := make(map[id.ID]bool, len(ids))
	for _, depth := range []int{1, maxActors} {
		groups, open, err := s.shown(ctx, viewer, ids, above, depth)
		if err != nil {
			return nil, err
		}
		for notification := range groups {
			found[notification] = true
		}
		ids = open
	}
	return found, nil
}

// shown returns what the viewer may see of the latest acts of each notification, and leaves out the
// notifications of which that is nothing. Those of them that might show an earlier act are open.
func (s *Service) shown(ctx context.Context, viewer auth.Viewer, ids []id.ID, above string, depth int) (shown map[id.ID][]Act, open []id.ID, _ error) {
	if !viewer.SignedIn() || len(ids) == 0 {
		return nil, nil, nil
	}
	groups, err := s.deps.Store.Acts(ctx, viewer.UserID, ids, above, depth)
	if err != nil || len(groups) == 0 {
		return nil, nil, err
	}
	preferences, err := s.Preferences(ctx, viewer.UserID)
	if err != nil {
		return nil, nil, err
	}
	maps.DeleteFunc(groups, func(_ id.ID, acts []Act) bool { return !preferences[acts[0].Kind].Inbox })
	all := slices.Concat(slices.Collect(maps.Values(groups))...)
	relations, err := s.deps.Relations.Relations(ctx, viewer.UserID, id.Each(all, func(a Act) id.ID { return a.ActorID }))
	if err != nil {
		return nil, nil, err
	}
	posts, err := s.deps.Posts.Visible(ctx, viewer, id.Each(all, func(a Act) id.ID { return a.PostID }))
	if err != nil {
		return nil, nil, err
	}
	hidden := func(a Act) bool {
		r := relations[a.ActorID]
		return r.Muting || !a.stands(r) || a.PostID != "" && !posts[a.PostID]
	}
	shown = make(map[id.ID][]Act, len(groups))
	for notification, acts := range groups {
		if acts = slices.DeleteFunc(acts, hidden); len(acts) > 0 {
			shown[notification] = acts
		} else {
			open = append(open, notification)
		}
	}
	return shown, open, nil
}

// stands reports whether the act can be shown to a recipient who stands so to its actor. A request is
// gone as soon as it is answered, before its event is handled.
func (a Act) stands(r relation.Relation) bool {
	switch {
	case r.Severed():
		return false
	case a.Kind == FollowRequest:
		return r.RequestedBy
	case a.Kind == FollowAccepted:
		return r.Following
	default:
		return true
	}
}
