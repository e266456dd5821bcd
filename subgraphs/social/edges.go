package social

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/relation"
)

const (
	// maxFollowing bounds the work of reading one home feed.
	maxFollowing = 10_000
	// importBatch is large because each commit rewrites index pages all over the graph.
	importBatch = 25_000
)

// Follow has the viewer follow an account, or ask to if it is private.
func (s *Service) Follow(ctx context.Context, viewer auth.Viewer, target id.ID) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		before, err := s.standing(ctx, edge)
		switch {
		case err != nil || !before.Reachable():
			return cmp.Or(err, errNoAccount())
		case before.Blocking:
			return fault.In("userId", fault.Forbidden, "unblock this account before following it")
		case before.Following, before.Requested && before.Private:
			return nil
		case before.Requested:
			return s.accept(ctx, edge.To, edge.From)
		}
		// A request takes up its place from the start, so that accepting it cannot pass the limit.
		if outgoing, err := s.deps.Store.Outgoing(ctx, edge.From); err != nil || outgoing >= maxFollowing {
			return cmp.Or(err, fault.New(fault.LimitExceeded, "an account can follow, or ask to follow, at most %d others", maxFollowing))
		}
		if before.Private {
			err = s.deps.Store.Request(ctx, edge, s.requestChanged(edge, true))
		} else {
			err = s.deps.Store.Follow(ctx, edge, s.followChanged(edge.From, edge.To, true))
		}
		if errors.Is(err, ErrBlocked) {
			return errNoAccount()
		}
		return err
	})
}

// Unfollow has the viewer stop following an account, or asking to. It returns nil for one that is absent.
func (s *Service) Unfollow(ctx context.Context, viewer auth.Viewer, target id.ID) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		before, err := s.standing(ctx, edge)
		if err != nil || !before.Following && !before.Requested && !before.Reachable() {
			return cmp.Or(err, errNoAccount())
		}
		// The request goes first: if it is accepted meanwhile, there is a follow to end.
		if before.Requested {
			if err := s.dropRequest(ctx, edge); err != nil {
				return err
			}
		}
		return s.deps.Store.Unfollow(ctx, edge, s.followChanged(edge.From, edge.To, false))
	})
}

// RemoveFollower ends an account's follow of the viewer. It returns nil for one that is absent.
func (s *Service) RemoveFollower(ctx context.Context, viewer auth.Viewer, follower id.ID) (*Account, error) {
	return s.change(ctx, viewer, follower, func(edge Edge) error {
		if before, err := s.standing(ctx, edge); err != nil || !before.FollowedBy && !before.Reachable() {
			return cmp.Or(err, errNoAccount())
		}
		return s.deps.Store.Unfollow(ctx, edge.reversed(), s.followChanged(edge.To, edge.From, false))
	})
}

// Block has the viewer block an account. This works on one that has blocked the viewer first, or
// blocking first would be a way to stay unblockable.
func (s *Service) Block(ctx context.Context, viewer auth.Viewer, target id.ID) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		if exists, err := s.deps.Directory.Exists(ctx, target); err != nil || !exists {
			return cmp.Or(err, errNoAccount())
		}
		return s.deps.Store.Block(ctx, edge, BlockEvents{
			Blocked:       s.blockChanged(edge, true),
			FollowEnded:   s.followChanged(edge.From, edge.To, false),
			FollowerEnded: s.followChanged(edge.To, edge.From, false),
		})
	})
}

// Unblock lifts the viewer's block on an account. It returns nil for one that is absent, or that its
// own block then hides.
func (s *Service) Unblock(ctx context.Context, viewer auth.Viewer, target id.ID) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		if before, err := s.standing(ctx, edge); err != nil || before.Absent && !before.Blocking {
			return cmp.Or(err, errNoAccount())
		}
		return s.deps.Store.Unblock(ctx, edge, s.blockChanged(edge, false))
	})
}

// change checks the two ends of an edge, writes it, and returns the target as the viewer then sees it.
func (s *Service) change(ctx context.Context, viewer auth.Viewer, target id.ID, write func(Edge) error) (*Account, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	if target == viewer.UserID {
		return nil, fault.Invalid("userId", "an account cannot follow, mute, block or dismiss itself")
	}
	if target == "" {
		return nil, errNoAccount()
	}
	if err := write(Edge{From: viewer.UserID, To: target, Position: s.deps.IDs.Key()}); err != nil {
		return nil, err
	}
	after, err := s.Accounts(cache.Bypass(ctx), viewer, []id.ID{target}) // Less work than filling what the write has purged.
	return after[target], err
}

// standing returns how the account that an edge leads from stands to the one that it leads to. A write
// that is skipped on its word would be lost, so it asks the store.
func (s *Service) standing(ctx context.Context, edge Edge) (relation.Relation, error) {
	relations, err := s.Relations(cache.Bypass(ctx), edge.From, []id.ID{edge.To})
	return relations[edge.To], err
}

func (e Edge) reversed() Edge { return Edge{From: e.To, To: e.From, Position: e.Position} }

func errNoAccount() error { return fault.In("userId", fault.NotFound, "there is no such account") }

func (s *Service) followChanged(from, to id.ID, active bool) events.Event {
	return events.New(s.deps.IDs, events.FollowChanged{FollowerID: from, FolloweeID: to, Active: active})
}

func (s *Service) blockChanged(edge Edge, active bool) events.Event {
	return events.New(s.deps.IDs, events.BlockChanged{BlockerID: edge.From, BlockedID: edge.To, Active: active})
}

// Import adds follows between accounts that exist, notifying nobody. It gives each its position,
// returns how many are new, and tells advance of its progress.
func (s *Service) Import(ctx context.Context, follows []Edge, advance func(int)) (added int, err error) {
	for batch := range slices.Chunk(follows, importBatch) {
		for i := range batch {
			batch[i].Position = s.deps.IDs.Key()
		}
		n, err := s.deps.Store.Import(ctx, batch)
		if err != nil {
			return added, err
		}
		added += n
		advance(len(batch))
	}
	return added, nil
}
