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
}

// Severed reports a block in either direction. Each account is then left out of the other's lists,
// and sees none of the other's posts.
func (r Relation) Severed() bool { return r.Blocking || r.BlockedBy }

// Reachable reports whether the viewer may look the account up. Someone who has blocked an account
// can always reach it, or they could not undo the block.
func (r Relation) Reachable() bool { return r.Blocking || !r.BlockedBy }

// Reader tells how a viewer stands to other accounts. It leaves strangers out of its answer, and an
// anonymous viewer, the empty ID, is a stranger to all.
type Reader interface {
	Relations(ctx context.Context, viewer id.ID, others []id.ID) (map[id.ID]Relation, error)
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
