package social

import (
	"context"
	"errors"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// ErrNoRoom is a Store's refusal to go past the limit that it was given.
var ErrNoRoom = errors.New("the limit has been reached")

// ListStore keeps private lists. A write that changes something commits its event, and one that
// changes nothing commits none. A write to a list that is not the given owner's changes nothing.
type ListStore interface {
	// CreateList adds the list and returns its ID, unless one of its owner's lists was made with the
	// same non-empty key: then it returns that one's.
	CreateList(ctx context.Context, list List, key string, most int, event events.Event) (id.ID, error)
	RenameList(ctx context.Context, list List, event events.Event) error
	// DeleteList also removes the list's members and its key.
	DeleteList(ctx context.Context, owner, list id.ID, event events.Event) error
	AddMember(ctx context.Context, member Member, most int, event events.Event) error
	RemoveMember(ctx context.Context, member Member, event events.Event) error
	// EraseFromLists removes one of the account's lists and up to limit of its places on others',
	// without events. It reports whether it found any.
	EraseFromLists(ctx context.Context, account id.ID, limit int) (found bool, err error)

	Lists(ctx context.Context, ids []id.ID) (map[id.ID]*List, error)
	// MemberCounts may leave out a list that is empty.
	MemberCounts(ctx context.Context, lists []id.ID) (map[id.ID]int, error)
	// Memberships returns those of the lists that hold the account.
	Memberships(ctx context.Context, account id.ID, lists []id.ID) ([]id.ID, error)
	// ListsHolding returns, for each account, the owner's lists that hold it, highest ID first.
	ListsHolding(ctx context.Context, owner id.ID, accounts []id.ID) (map[id.ID][]id.ID, error)

	// These are each a page.Source, highest position first. A list's position is its ID.
	OwnedLists(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Members(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
}

// List is a named set of accounts, which only its owner knows of.
type List struct {
	ID, OwnerID id.ID
	Name        string
}

// IsEntity marks a federation entity.
func (List) IsEntity() {}

// Member is an account's place on a list.
type Member struct {
	Owner, List, Account id.ID
	Position             string // Removing a member ignores it.
}
