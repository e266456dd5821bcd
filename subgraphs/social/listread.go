package social

import (
	"context"
	"maps"
	"slices"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Lists returns those of the lists that are the viewer's.
func (s *Service) Lists(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*List, error) {
	if !viewer.SignedIn() || len(ids) == 0 {
		return nil, nil
	}
	lists, err := s.deps.Store.Lists(ctx, ids)
	maps.DeleteFunc(lists, func(_ id.ID, list *List) bool { return list.OwnerID != viewer.UserID })
	return lists, err
}

// OwnLists returns a page of the viewer's lists.
func (s *Service) OwnLists(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*List], error) {
	if err := viewer.Require(); err != nil {
		return page.Page[*List]{}, err
	}
	return page.Fill(ctx, viewer.UserID, request, s.deps.Store.OwnedLists, page.For(viewer, s.Lists))
}

// Members returns a page of the members of each list. The lists must have come from Lists.
func (s *Service) Members(ctx context.Context, viewer auth.Viewer, lists []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	return page.FillEach(ctx, lists, request, s.deps.Store.Members, page.For(viewer, s.listed))
}

// MemberCounts returns how many accounts each list holds, hidden ones included.
func (s *Service) MemberCounts(ctx context.Context, lists []id.ID) (map[id.ID]int, error) {
	return s.deps.Store.MemberCounts(ctx, lists)
}

// ListsHolding returns, for each account, the viewer's lists that hold it.
func (s *Service) ListsHolding(ctx context.Context, viewer auth.Viewer, accounts []id.ID) (map[id.ID][]*List, error) {
	if !viewer.SignedIn() {
		return nil, nil
	}
	holding, err := s.deps.Store.ListsHolding(ctx, viewer.UserID, accounts)
	if err != nil {
		return nil, err
	}
	lists, err := s.Lists(ctx, viewer, id.Unique(slices.Concat(slices.Collect(maps.Values(holding))...)))
	found := make(map[id.ID][]*List, len(holding))
	for account, ids := range holding {
		for _, list := range ids {
			if lists[list] != nil {
				found[account] = append(found[account], lists[list])
			}
		}
	}
	return found, err
}

// ListMembers returns every account on a list, hidden ones included. It finds only a list of the owner's.
func (s *Service) ListMembers(ctx context.Context, owner, list id.ID) (members []id.ID, found bool, err error) {
	lists, err := s.deps.Store.Lists(ctx, []id.ID{list})
	if err != nil || lists[list] == nil || lists[list].OwnerID != owner {
		return nil, false, err
	}
	entries, err := s.deps.Store.Members(ctx, []page.Query{{Owner: list, Limit: maxMembers}})
	if err != nil {
		return nil, false, err
	}
	return page.IDs(entries[0]), true, nil
}

// Memberships returns which of the lists the viewer is on. It is for judging posts, and never to be shown.
func (s *Service) Memberships(ctx context.Context, viewer id.ID, lists []id.ID) (map[id.ID]bool, error) {
	if viewer == "" || len(lists) == 0 {
		return nil, nil
	}
	holding, err := s.deps.Store.Memberships(ctx, viewer, lists)
	return id.Set(holding), err
}

// exportLists writes the viewer's lists. Whose lists the viewer is on is those owners' secret.
func (s *Service) exportLists(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	type record struct {
		ID        id.ID             `json:"id"`
		Name      string            `json:"name"`
		CreatedAt time.Time         `json:"createdAt"`
		Members   []archive.Account `json:"members"`
	}
	return archive.List(w, "lists.json", archive.Pages(
		func(request page.Request) (page.Page[*List], error) { return s.OwnLists(ctx, viewer, request) },
		func(lists []*List) ([]record, error) {
			records := make([]record, len(lists))
			for i, list := range lists {
				members, _, err := s.ListMembers(ctx, viewer.UserID, list.ID)
				if err != nil {
					return nil, err
				}
				named, err := w.Accounts(ctx, members)
				if err != nil {
					return nil, err
				}
				records[i] = record{list.ID, list.Name, list.ID.Time(), append([]archive.Account{}, named...)}
			}
			return records, nil
		}))
}

// eraseLists removes some of a closed account's lists and of its places on others', and reports whether more may remain.
func (s *Service) eraseLists(ctx context.Context, account id.ID) (more bool, err error) {
	return s.deps.Store.EraseFromLists(ctx, account, eraseBatch)
}
