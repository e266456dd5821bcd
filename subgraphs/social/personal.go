package social

import (
	"context"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

const eraseBatch = 500

// PersonalStore is the part of a Store that erases one account's data. Its writes commit no events.
type PersonalStore interface {
	// Neighbours returns some of the accounts that a follow or a block joins to this one, either way.
	Neighbours(ctx context.Context, account id.ID, limit int) ([]id.ID, error)
	// Sever removes every edge between the account and the others, and moves their counts and versions.
	Sever(ctx context.Context, account id.ID, others []id.ID) error
	// EraseAccount removes the account's own counts and version, unless it still has an edge.
	EraseAccount(ctx context.Context, account id.ID) error
}

// Export writes the viewer's lists of accounts.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	write := func(name string, source page.Source, load page.Load[*Account]) error {
		return archive.List(w, name, archive.Pages(
			func(request page.Request) (page.Page[*Account], error) {
				return page.Fill(ctx, viewer.UserID, request, source, load)
			},
			func(accounts []*Account) ([]archive.Account, error) {
				return w.Accounts(ctx, id.Each(accounts, func(a *Account) id.ID { return a.ID }))
			}))
	}
	if err := write("following.json", s.deps.Store.Following, page.For(viewer, s.listed)); err != nil {
		return err
	}
	if err := write("followers.json", s.deps.Store.Followers, page.For(viewer, s.listed)); err != nil {
		return err
	}
	return write("blocks.json", s.deps.Store.Blocked, page.For(viewer, s.Accounts))
}

// Erase removes a batch of a closed account's edges, and reports whether more may remain. parting is
// told first of the accounts at their other ends.
func (s *Service) Erase(ctx context.Context, account id.ID, parting func(context.Context, []id.ID) error) (more bool, err error) {
	others, err := s.deps.Store.Neighbours(ctx, account, eraseBatch)
	if err != nil {
		return false, err
	}
	if len(others) == 0 {
		return false, s.deps.Store.EraseAccount(ctx, account)
	}
	if err := parting(ctx, others); err != nil {
		return false, err
	}
	return true, s.deps.Store.Sever(ctx, account, others)
}
