// Package social owns the graph between accounts: follows, blocks, and whom to follow next.
package social

import (
	"context"
	"maps"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// Account is an account that the viewer may look up.
type Account struct {
	ID       id.ID
	Relation relation.Relation // How the viewer stands to it.
}

// IsEntity marks a federation entity.
func (Account) IsEntity() {}

// Directory is what this subgraph asks of the users subgraph.
type Directory interface {
	Exists(ctx context.Context, user id.ID) (bool, error)
}

// Deps is what a Service needs.
type Deps struct {
	Store     Store
	Directory Directory
	Absentees relation.Absentees
	IDs       *id.Source
	Now       func() time.Time
}

// Service holds the rules of the graph.
type Service struct{ deps Deps }

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps} }

// Relations implements relation.Reader. Every subgraph hides absent accounts by what it says.
func (s *Service) Relations(ctx context.Context, viewer id.ID, others []id.ID) (map[id.ID]relation.Relation, error) {
	absent, err := s.deps.Absentees.Among(ctx, others...)
	if err != nil {
		return nil, err
	}
	relations := make(map[id.ID]relation.Relation, len(absent))
	if viewer != "" && len(others) > 0 {
		edges, err := s.deps.Store.Relations(ctx, viewer, others)
		if err != nil {
			return nil, err
		}
		maps.Copy(relations, edges)
	}
	for account := range absent {
		r := relations[account]
		r.Absent = true
		relations[account] = r
	}
	return relations, nil
}

// Accounts returns the accounts that the viewer may look up.
func (s *Service) Accounts(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*Account, error) {
	return s.accounts(ctx, viewer, ids, relation.Relation.Reachable)
}

// listed returns the accounts that may appear in the viewer's lists.
func (s *Service) listed(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*Account, error) {
	return s.accounts(ctx, viewer, ids, func(r relation.Relation) bool { return !r.Severed() })
}

func (s *Service) accounts(ctx context.Context, viewer auth.Viewer, ids []id.ID, keep func(relation.Relation) bool) (map[id.ID]*Account, error) {
	relations, err := s.Relations(ctx, viewer.UserID, ids)
	if err != nil {
		return nil, err
	}
	accounts := make(map[id.ID]*Account, len(ids))
	for _, account := range ids {
		if keep(relations[account]) {
			accounts[account] = &Account{ID: account, Relation: relations[account]}
		}
	}
	return accounts, nil
}

// Counts returns the size of each account's lists.
func (s *Service) Counts(ctx context.Context, ids []id.ID) (map[id.ID]Counts, error) {
	return s.deps.Store.Counts(ctx, ids)
}

// Followers returns a page of each account's followers.
func (s *Service) Followers(ctx context.Context, viewer auth.Viewer, ids []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	return page.FillEach(ctx, ids, request, s.deps.Store.Followers, page.For(viewer, s.listed))
}

// Following returns a page of the accounts that each one follows.
func (s *Service) Following(ctx context.Context, viewer auth.Viewer, ids []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	return page.FillEach(ctx, ids, request, s.deps.Store.Following, page.For(viewer, s.listed))
}

// Blocked returns a page of the accounts that the viewer has blocked.
func (s *Service) Blocked(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Account], error) {
	if err := viewer.Require(); err != nil {
		return page.Page[*Account]{}, err
	}
	return page.Fill(ctx, viewer.UserID, request, s.deps.Store.Blocked, page.For(viewer, s.Accounts))
}

// Followees returns every account that the user follows, and a version that rises whenever they change.
func (s *Service) Followees(ctx context.Context, user id.ID) ([]id.ID, int64, error) {
	return s.deps.Store.Followees(ctx, user)
}

// Audience returns up to limit of an account's followers, whoever is asking.
func (s *Service) Audience(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	lists, err := s.deps.Store.Followers(ctx, []page.Query{{Owner: account, Limit: limit}})
	if err != nil {
		return nil, err
	}
	return page.IDs(lists[0]), nil
}

// Consumers returns the handlers of other subgraphs' events.
func (s *Service) Consumers() []events.Consumer { return nil }
