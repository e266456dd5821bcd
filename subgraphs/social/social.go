// Package social owns the graph between accounts: follows and requests to follow, blocks, mutes, lists,
// followed hashtags, muted words, and whom to follow next.
package social

import (
	"context"
	"runtime"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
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
	// Resolve returns the accounts that have the handles, by text.HandleKey.
	Resolve(ctx context.Context, handles []string) (map[string]id.ID, error)
	// Handles returns the accounts' handles.
	Handles(ctx context.Context, accounts []id.ID) (map[id.ID]string, error)
	// Scan returns the IDs of accounts above after, in ascending order.
	Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error)
}

// Topics is what this subgraph asks of the feed subgraph. A topic is a post, or a relation.TagChannel.
type Topics interface {
	// Of returns those that each account has lately answered, tagged or liked.
	Of(ctx context.Context, accounts []id.ID) (map[id.ID][]id.ID, error)
	// Participants returns some of the accounts that anyone can see to have a part in each.
	Participants(ctx context.Context, topics []id.ID) (map[id.ID][]id.ID, error)
}

// Profiles tells what holds of accounts for every viewer: Absent and Private. It leaves out those that are neither.
type Profiles func(ctx context.Context, accounts []id.ID) (map[id.ID]relation.Relation, error)

// Deps is what a Service needs.
type Deps struct {
	Store     Store
	Directory Directory
	Profiles  Profiles
	Topics    Topics
	IDs       *id.Source
	Now       func() time.Time
	// Host is the site's own, as in the address sam@HOST.
	Host string
	// Allow spends one of the caller's allowance of operations, if any is left.
	Allow func(context.Context) bool
}

// Service holds the rules of the graph.
type Service struct {
	deps    Deps
	idle    chan hand // What workers keep between the chunks of a round.
	watched sighting
}

// New returns a Service.
func New(deps Deps) *Service {
	return &Service{deps: deps, idle: make(chan hand, max(1, runtime.GOMAXPROCS(0)/2))} // A round leaves half of the cores alone.
}

// Consumers returns this subgraph's handlers of events.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{s.requestConsumer(), s.refreshConsumer(), s.roundConsumer()}
}

// Relations implements relation.Reader. Every subgraph hides absent accounts by what it says.
func (s *Service) Relations(ctx context.Context, viewer id.ID, others []id.ID) (map[id.ID]relation.Relation, error) {
	if len(others) == 0 {
		return nil, nil
	}
	profiles, err := s.deps.Profiles(ctx, id.Unique(others))
	if err != nil {
		return nil, err
	}
	relations, err := s.edges(ctx, viewer, others)
	if err != nil {
		return nil, err
	}
	for account, profile := range profiles {
		r := relations[account]
		r.Absent, r.Private = profile.Absent, profile.Private
		relations[account] = r
	}
	return relations, nil
}

// edges returns the part of Relations that the store keeps.
func (s *Service) edges(ctx context.Context, viewer id.ID, others []id.ID) (map[id.ID]relation.Relation, error) {
	if viewer == "" || len(others) == 0 {
		return map[id.ID]relation.Relation{}, nil
	}
	return s.deps.Store.Relations(ctx, viewer, others, s.deps.Now())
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
