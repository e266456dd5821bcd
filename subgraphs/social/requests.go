package social

import (
	"cmp"
	"context"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

const acceptBatch = 100

// AcceptRequest makes a follower of an account that has asked to follow the viewer.
func (s *Service) AcceptRequest(ctx context.Context, viewer auth.Viewer, requester id.ID) (*Account, error) {
	after, err := s.change(ctx, viewer, requester, func(edge Edge) error {
		if before, err := s.standing(ctx, edge); err != nil || !before.Reachable() {
			return cmp.Or(err, errNoAccount())
		}
		return s.accept(ctx, viewer.UserID, requester)
	})
	if err == nil && (after == nil || !after.Relation.FollowedBy) {
		return nil, fault.In("userId", fault.NotFound, "this account has no request to follow you")
	}
	return after, err
}

// RejectRequest drops an account's request to follow the viewer. It returns nil for one that is absent.
func (s *Service) RejectRequest(ctx context.Context, viewer auth.Viewer, requester id.ID) (*Account, error) {
	return s.change(ctx, viewer, requester, func(edge Edge) error {
		if before, err := s.standing(ctx, edge); err != nil || !before.RequestedBy && !before.Reachable() {
			return cmp.Or(err, errNoAccount())
		}
		return s.dropRequest(ctx, edge.reversed())
	})
}

// Requests returns a page of the accounts that have asked to follow the viewer.
func (s *Service) Requests(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Account], error) {
	return s.own(ctx, viewer, request, s.deps.Store.Requests)
}

// SentRequests returns a page of the accounts that the viewer has asked to follow.
func (s *Service) SentRequests(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Account], error) {
	return s.own(ctx, viewer, request, s.deps.Store.SentRequests)
}

// requestConsumer leaves no request waiting on a public account. Whichever of going
// public and asking commits last has its event handled after both.
func (s *Service) requestConsumer() events.Consumer {
	return events.Consumer{Name: "social.requests", Concurrency: 8, Handlers: []events.Handler{
		events.OnChange(func(ctx context.Context, _ events.Event, user events.UserChanged) error {
			return s.acceptIfPublic(ctx, user.UserID)
		}),
		events.On(func(ctx context.Context, _ events.Event, request events.FollowRequestChanged) error {
			if !request.Active {
				return nil
			}
			return s.acceptIfPublic(ctx, request.FolloweeID)
		}),
	}}
}

// acceptIfPublic looks at the profile after reading each batch, so it stops if the account turns private again.
func (s *Service) acceptIfPublic(ctx context.Context, account id.ID) error {
	for {
		pending, err := s.deps.Store.Requests(ctx, []page.Query{{Owner: account, Limit: acceptBatch}})
		if err != nil || len(pending[0]) == 0 {
			return err
		}
		profiles, err := s.deps.Profiles(ctx, []id.ID{account})
		if err != nil || profiles[account] != (relation.Relation{}) {
			return err
		}
		if err := s.accept(ctx, account, page.IDs(pending[0])...); err != nil {
			return err
		}
	}
}

func (s *Service) accept(ctx context.Context, account id.ID, requesters ...id.ID) error {
	requests := make([]Acceptance, len(requesters))
	for i, requester := range requesters {
		requests[i] = Acceptance{
			Edge:  Edge{From: requester, To: account, Position: s.deps.IDs.Key()},
			Event: events.New(s.deps.IDs, events.FollowChanged{FollowerID: requester, FolloweeID: account, Active: true, Accepted: true}),
		}
	}
	return s.deps.Store.Accept(ctx, requests)
}

func (s *Service) dropRequest(ctx context.Context, edge Edge) error {
	return s.deps.Store.DropRequest(ctx, edge, s.requestChanged(edge, false))
}

func (s *Service) requestChanged(edge Edge, active bool) events.Event {
	return events.New(s.deps.IDs, events.FollowRequestChanged{FollowerID: edge.From, FolloweeID: edge.To, Active: active})
}
