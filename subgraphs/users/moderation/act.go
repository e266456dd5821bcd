package moderation

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

// SetTakenDown takes a post down or restores it, and returns its author. The reason may be empty.
func (s *Service) SetTakenDown(ctx context.Context, viewer auth.Viewer, postID id.ID, down bool, reason Reason) (*Account, error) {
	if err := require(viewer, auth.Moderator); err != nil {
		return nil, err
	}
	post, err := s.post(cache.Bypass(ctx), postID)
	if err != nil {
		return nil, err
	}
	author, err := s.subordinate(ctx, viewer, "postId", post.AuthorID)
	if err != nil || post.TakenDown == down {
		return summary(author), err
	}
	entry := Entry{Action: RestorePost, AccountID: author.ID, PostID: postID, Reason: reason}
	if down {
		entry.Action = TakeDownPost
	}
	return summary(author), s.logged(ctx, viewer, entry, func(ctx context.Context) error { return s.deps.Posts.SetTakenDown(ctx, postID, down) })
}

// SetSuspended suspends an account or restores it. The reason may be empty.
func (s *Service) SetSuspended(ctx context.Context, viewer auth.Viewer, user id.ID, suspended bool, reason Reason) (*Account, error) {
	if err := require(viewer, auth.Moderator); err != nil {
		return nil, err
	}
	entry, standing := Entry{Action: RestoreAccount, AccountID: user, Reason: reason}, users.Active
	if suspended {
		entry.Action, standing = SuspendAccount, users.Suspended
	}
	account, err := s.subordinate(ctx, viewer, "userId", user)
	if err != nil || account.Standing == standing {
		return summary(account), err
	}
	account.Standing = standing
	return summary(account), s.logged(ctx, viewer, entry, func(ctx context.Context) error { return s.deps.Users.SetSuspended(ctx, user, suspended) })
}

// SetRole changes an account's role.
func (s *Service) SetRole(ctx context.Context, viewer auth.Viewer, user id.ID, rank Rank) (*Account, error) {
	if err := require(viewer, auth.Admin); err != nil {
		return nil, err
	}
	role, err := rank.role()
	if err != nil {
		return nil, err
	}
	account, err := s.subordinate(ctx, viewer, "userId", user)
	if err != nil || account.Role == role {
		return summary(account), err
	}
	account.Role = role
	return summary(account), s.appoint(ctx, viewer, user, role)
}

func (s *Service) appoint(ctx context.Context, viewer auth.Viewer, user id.ID, role auth.Role) error {
	entry := Entry{Action: SetRole, AccountID: user, Role: rankOf(role)}
	return s.logged(ctx, viewer, entry, func(ctx context.Context) error { return s.deps.Users.SetRole(ctx, user, role) })
}
