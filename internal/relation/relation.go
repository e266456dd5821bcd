// Package relation owns the words in which subgraphs speak of how two accounts stand, and the rules
// for which accounts a viewer sees. The social subgraph supplies the facts.
package relation

import (
	"context"

	"tidings/internal/id"
)

// Relation is how a viewer stands to another account. The zero Relation is that of strangers.
type Relation struct {
	Following  bool
	FollowedBy bool
	Blocking   bool
	BlockedBy  bool
	// A request to follow awaits an answer.
	Requested, RequestedBy bool
	// Muting keeps the account out of the viewer's feeds and notifications, and MutingReposts only its reposts.
	Muting, MutingReposts bool
	// Private is the same for every viewer: the account approves its followers, and only they see its posts.
	Private bool
	// Absent is the same for every viewer: the account is suspended, is being deleted or does not exist.
	Absent bool
}

// Blocked reports a block in either direction.
func (r Relation) Blocked() bool { return r.Blocking || r.BlockedBy }

// Severed reports that the account is left out of the viewer's lists, and its posts are not shown.
func (r Relation) Severed() bool { return r.Absent || r.Blocked() }

// Reachable reports whether the viewer may look the account up. Someone who has blocked an account
// can reach it while it is there, or they could not undo the block.
func (r Relation) Reachable() bool { return !r.Absent && (r.Blocking || !r.BlockedBy) }

// Reader tells how a viewer stands to other accounts. It leaves out strangers who are neither absent
// nor private, and an anonymous viewer, the empty ID, is a stranger to all.
type Reader interface {
	Relations(ctx context.Context, viewer id.ID, others []id.ID) (map[id.ID]Relation, error)
}

// Absentees picks out the accounts that are Absent. A nil one is for a site that has none.
type Absentees func(ctx context.Context, accounts []id.ID) (map[id.ID]bool, error)

// Among returns those of the accounts that are absent.
func (a Absentees) Among(ctx context.Context, accounts ...id.ID) (map[id.ID]bool, error) {
	if accounts = id.Unique(accounts); a == nil || len(accounts) == 0 {
		return nil, nil
	}
	return a(ctx, accounts)
}

// Listable returns a batch read that keeps the accounts which may appear in the viewer's lists.
func Listable(reader Reader, viewer id.ID) func(context.Context, []id.ID) (map[id.ID]id.ID, error) {
	return func(ctx context.Context, accounts []id.ID) (map[id.ID]id.ID, error) {
		relations, err := reader.Relations(ctx, viewer, accounts)
		if err != nil {
			return nil, err
		}
		kept := make(map[id.ID]id.ID, len(accounts))
		for _, account := range accounts {
			if !relations[account].Severed() {
				kept[account] = account
			}
		}
		return kept, nil
	}
}
