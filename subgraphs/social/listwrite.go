package social

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

const (
	maxLists = 100
	// maxMembers bounds the work of reading one list's feed.
	maxMembers      = 1000
	maxListName     = 100
	maxListKeyBytes = 200
)

// CreateList makes an empty list. For a repeated idempotency key it returns the first list.
func (s *Service) CreateList(ctx context.Context, viewer auth.Viewer, name, key string) (*List, error) {
	name, err := listName(name)
	err = cmp.Or(viewer.Require(), err, text.Limit{Characters: maxListKeyBytes, Bytes: maxListKeyBytes}.Check("idempotencyKey", key))
	if err != nil {
		return nil, err
	}
	list := List{ID: s.deps.IDs.New(id.List), OwnerID: viewer.UserID, Name: name}
	stored, err := s.deps.Store.CreateList(ctx, list, key, maxLists, s.interestsChanged(viewer.UserID, list.ID, ""))
	switch {
	case errors.Is(err, ErrNoRoom):
		return nil, fault.New(fault.LimitExceeded, "an account can have at most %d lists", maxLists)
	case err != nil:
		return nil, err
	case stored != list.ID:
		return s.ownList(ctx, viewer, "idempotencyKey", stored)
	}
	return &list, nil
}

// RenameList changes the name of one of the viewer's lists.
func (s *Service) RenameList(ctx context.Context, viewer auth.Viewer, list id.ID, name string) (*List, error) {
	name, err := listName(name)
	if err := cmp.Or(viewer.Require(), err); err != nil {
		return nil, err
	}
	if err := s.deps.Store.RenameList(ctx, List{ID: list, OwnerID: viewer.UserID, Name: name}, s.interestsChanged(viewer.UserID, list, "")); err != nil {
		return nil, err
	}
	return s.ownList(ctx, viewer, "id", list)
}

// DeleteList removes one of the viewer's lists. Anyone else's is treated like one that is already gone.
func (s *Service) DeleteList(ctx context.Context, viewer auth.Viewer, list id.ID) error {
	if err := viewer.Require(); err != nil {
		return err
	}
	return s.deps.Store.DeleteList(ctx, viewer.UserID, list, s.interestsChanged(viewer.UserID, list, ""))
}

// AddToList puts an account on one of the viewer's lists, and returns the two.
func (s *Service) AddToList(ctx context.Context, viewer auth.Viewer, listID, account id.ID) (*List, *Account, error) {
	list, target, err := s.listAndAccount(ctx, viewer, listID, account)
	switch {
	case err != nil || target == nil:
		return nil, nil, cmp.Or(err, errNoAccount())
	case target.Relation.Blocking:
		return nil, nil, fault.In("userId", fault.Forbidden, "unblock this account before adding it to a list")
	}
	member := Member{Owner: viewer.UserID, List: listID, Account: account, Position: s.deps.IDs.Key()}
	err = s.deps.Store.AddMember(ctx, member, maxMembers, s.interestsChanged(viewer.UserID, listID, account))
	if errors.Is(err, ErrNoRoom) {
		err = fault.In("listId", fault.LimitExceeded, "a list can hold at most %d accounts", maxMembers)
	}
	return list, target, err
}

// RemoveFromList takes an account off one of the viewer's lists, even one that is hidden and so returned as nil.
func (s *Service) RemoveFromList(ctx context.Context, viewer auth.Viewer, listID, account id.ID) (*List, *Account, error) {
	list, target, err := s.listAndAccount(ctx, viewer, listID, account)
	if err != nil {
		return nil, nil, err
	}
	return list, target, s.deps.Store.RemoveMember(ctx, Member{Owner: viewer.UserID, List: listID, Account: account}, s.interestsChanged(viewer.UserID, listID, account))
}

func (s *Service) listAndAccount(ctx context.Context, viewer auth.Viewer, listID, account id.ID) (*List, *Account, error) {
	list, err := s.ownList(ctx, viewer, "listId", listID)
	if err != nil {
		return nil, nil, err
	}
	accounts, err := s.Accounts(ctx, viewer, id.Unique([]id.ID{account}))
	return list, accounts[account], err
}

// ownList returns the viewer's list that the named argument gives.
func (s *Service) ownList(ctx context.Context, viewer auth.Viewer, field string, list id.ID) (*List, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	found, err := s.Lists(ctx, viewer, []id.ID{list})
	if found[list] == nil {
		return nil, cmp.Or(err, fault.In(field, fault.NotFound, "there is no such list"))
	}
	return found[list], nil
}

// listName returns a name as one line.
func listName(typed string) (string, error) {
	name := strings.Join(strings.Fields(typed), " ")
	if name == "" {
		return "", fault.Invalid("name", "a list needs a name")
	}
	return name, text.Limit{Characters: maxListName, Bytes: 20 * maxListName}.Check("name", name)
}
