package social

import (
	"context"
	"errors"
	"slices"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

const eraseBatch = 500

// PersonalStore is the part of a Store that erases one account's data. Its writes commit no events.
type PersonalStore interface {
	// Neighbours returns some of the accounts that an edge joins to this one, either way.
	Neighbours(ctx context.Context, account id.ID, limit int) ([]id.ID, error)
	// Sever removes every edge between the account and the others, and moves their counts and versions.
	Sever(ctx context.Context, account id.ID, others []id.ID) error
	// EraseAccount removes the account's own terms, counts and version, unless it still has an edge.
	EraseAccount(ctx context.Context, account id.ID) error
}

type exportedMute struct {
	archive.Account
	Until       *time.Time `json:"until,omitempty"`
	RepostsOnly bool       `json:"repostsOnly"`
}

type exportedTerm struct {
	Text  string     `json:"text"`
	Until *time.Time `json:"until,omitempty"`
}

// Export writes the viewer's side of the graph.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	for _, part := range []func(context.Context, auth.Viewer, *archive.Writer) error{s.exportEdges, s.exportMutes, s.exportTerms, s.exportLists} {
		if err := part(ctx, viewer, w); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) exportEdges(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	for _, file := range []struct {
		name   string
		source page.Source
	}{
		{"following.json", s.deps.Store.Following},
		{"followers.json", s.deps.Store.Followers},
		{"requests.json", s.deps.Store.Requests},
		{"sent-requests.json", s.deps.Store.SentRequests},
		{"blocks.json", s.deps.Store.Blocked},
		{"dismissed-suggestions.json", s.deps.Store.Dismissed},
	} {
		err := archive.List(w, file.name, archive.Pages(
			func(request page.Request) (page.Page[*Account], error) {
				return s.own(ctx, viewer, request, file.source)
			},
			func(accounts []*Account) ([]archive.Account, error) {
				return w.Accounts(ctx, id.Each(accounts, func(a *Account) id.ID { return a.ID }))
			}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) exportMutes(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	return archive.List(w, "mutes.json", archive.Pages(
		func(request page.Request) (page.Page[*MutedAccount], error) { return s.Muted(ctx, viewer, request) },
		func(muted []*MutedAccount) (records []exportedMute, _ error) {
			named, err := w.Accounts(ctx, id.Each(muted, func(m *MutedAccount) id.ID { return m.ID }))
			for _, account := range named {
				m := muted[slices.IndexFunc(muted, func(m *MutedAccount) bool { return m.ID == account.ID })]
				records = append(records, exportedMute{account, m.End.Time(), m.RepostsOnly})
			}
			return records, err
		}))
}

func (s *Service) exportTerms(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	write := func(name string, kind TermKind) error {
		return archive.List(w, name, func(string) (records []exportedTerm, _ string, _ error) {
			terms, err := s.Terms(ctx, viewer, kind)
			for _, term := range terms {
				records = append(records, exportedTerm{term.Text, term.Until()})
			}
			return records, "", err
		})
	}
	if err := write("followed-tags.json", FollowedTag); err != nil {
		return err
	}
	return write("muted-words.json", MutedWord)
}

// Erase removes a batch of a closed account's lists or edges, and reports whether more may remain. parting is
// told first of the accounts at their other ends.
func (s *Service) Erase(ctx context.Context, account id.ID, parting func(context.Context, []id.ID) error) (more bool, err error) {
	if more, err := s.eraseLists(ctx, account); more || err != nil {
		return more, err
	}
	others, err := s.deps.Store.Neighbours(ctx, account, eraseBatch)
	if err != nil {
		return false, err
	}
	if len(others) == 0 {
		return false, errors.Join(s.deps.Store.EraseAccount(ctx, account), s.unrank(ctx, account))
	}
	if err := parting(ctx, others); err != nil {
		return false, err
	}
	return true, s.deps.Store.Sever(ctx, account, others)
}
