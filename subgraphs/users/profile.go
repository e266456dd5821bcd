package users

import (
	"cmp"
	"context"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

// UpdateProfile edits the viewer's profile. An empty value clears its field.
func (s *Service) UpdateProfile(ctx context.Context, viewer auth.Viewer, change ProfileChange) (*User, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	if change.Private != nil {
		if err := viewer.Meets(auth.PrivacyNeed()); err != nil {
			return nil, err
		}
	}
	user, err := s.own(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	if change.DisplayName != nil {
		name, err := displayName(*change.DisplayName)
		if err != nil {
			return nil, err
		}
		change.DisplayName = new(cmp.Or(name, user.Handle))
	}
	if change.Bio != nil {
		if err := (text.Limit{Characters: 1000, Bytes: 10 << 10}).Check("bio", *change.Bio); err != nil {
			return nil, err
		}
	}
	if change.AvatarID != nil && *change.AvatarID != "" {
		if err := s.deps.Photos.CheckUsable(ctx, user.ID, "avatarId", []id.ID{*change.AvatarID}); err != nil {
			return nil, err
		}
	}
	if err := s.deps.Store.UpdateProfile(ctx, user.ID, change, events.New(s.deps.IDs, events.UserChanged{UserID: user.ID})); err != nil {
		return nil, err
	}
	if user, err = s.own(ctx, user.ID); err == nil {
		user.Shown = extent(viewer, user.ID)
	}
	return user, err
}

// own returns the account of a viewer who has been admitted.
func (s *Service) own(ctx context.Context, user id.ID) (*User, error) {
	users, err := s.deps.Store.Users(ctx, []id.ID{user})
	if err == nil && users[user] == nil {
		err = fault.New(fault.Unauthenticated, "this account no longer exists")
	}
	return users[user], err
}

// displayName returns a name on one line, without stray space.
func displayName(typed string) (string, error) {
	name := strings.Join(strings.Fields(typed), " ")
	return name, text.Limit{Characters: 100, Bytes: 1 << 10}.Check("displayName", name)
}
