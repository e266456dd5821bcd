package social

import (
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Followers returns a page of each account's followers.
func (s *Service) Followers(ctx context.Context, viewer auth.Viewer, ids []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	return s.connections(ctx, viewer, ids, request, s.deps.Store.Followers)
}

// Following returns a page of the accounts that each one follows.
func (s *Service) Following(ctx context.Context, viewer auth.Viewer, ids []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	return s.connections(ctx, viewer, ids, request, s.deps.Store.Following)
}

// Friends returns a page of the accounts that each one follows and is followed by.
func (s *Service) Friends(ctx context.Context, viewer auth.Viewer, ids []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	return s.connections(ctx, viewer, ids, request, s.friendsSharedWith(""))
}

// FriendsInCommon returns a page of each account's friends that are the viewer's too.
func (s *Service) FriendsInCommon(ctx context.Context, viewer auth.Viewer, ids []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	if !viewer.SignedIn() {
		return nil, nil
	}
	return s.connections(ctx, viewer, ids, request, s.friendsSharedWith(viewer.UserID))
}

func (s *Service) friendsSharedWith(account id.ID) page.Source {
	return func(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
		return s.deps.Store.Friends(ctx, account, queries)
	}
}

// connections reads a list of each owner's. It leaves out the private ones that the viewer does not follow.
func (s *Service) connections(ctx context.Context, viewer auth.Viewer, owners []id.ID, request page.Request, source page.Source) (map[id.ID]page.Page[*Account], error) {
	profiles, err := s.deps.Profiles(ctx, owners)
	if err != nil {
		return nil, err
	}
	private := slices.DeleteFunc(slices.Clone(owners), func(owner id.ID) bool { return !profiles[owner].Private || owner == viewer.UserID })
	relations, err := s.edges(ctx, viewer.UserID, private)
	if err != nil {
		return nil, err
	}
	closed := id.Set(slices.DeleteFunc(private, func(owner id.ID) bool { return relations[owner].Following }))
	open := slices.DeleteFunc(slices.Clone(owners), func(owner id.ID) bool { return closed[owner] })
	return page.FillEach(ctx, open, request, source, page.For(viewer, s.listed))
}

// Blocked returns a page of the accounts that the viewer has blocked.
func (s *Service) Blocked(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Account], error) {
	return s.own(ctx, viewer, request, s.deps.Store.Blocked)
}

// own reads a list that is the viewer's alone to see.
func (s *Service) own(ctx context.Context, viewer auth.Viewer, request page.Request, source page.Source) (page.Page[*Account], error) {
	if err := viewer.Require(); err != nil {
		return page.Page[*Account]{}, err
	}
	return page.Fill(ctx, viewer.UserID, request, source, page.For(viewer, s.Accounts))
}

// FollowersOf returns a stretch of an account's followers, whoever is asking.
func (s *Service) FollowersOf(ctx context.Context, query page.Query) ([]page.Entry, error) {
	lists, err := s.deps.Store.Followers(ctx, []page.Query{query})
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}
