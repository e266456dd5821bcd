// Package recommend owns choosing whom an account might follow. It reads the graph through a Source and
// writes nothing, so workers and the evaluation run the same code.
package recommend

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/relation"
)

const (
	// PopularAccounts is how many of the most followed accounts are offered to everyone.
	PopularAccounts = 200
	// SubjectFollowers is how many of an account's latest followers count.
	SubjectFollowers = 50

	// rankingLength is the most picks that an account gets.
	rankingLength = 30
	// A walk starts from this many of an account's latest followees, and reads this many of the latest in each list.
	walkedFollowees, listLength = 200, 500
	// It weighs this many candidates besides the most followed, and reads the lists of this many of the best.
	shortlistLength, leaderCount = 150, 10
	// A Ranker forgets the graph once it holds more nodes or edges than this.
	maxNodes, maxEdges = 250_000, 4_000_000
)

// Source is the graph. Each method may leave out what it has nothing to say about.
type Source interface {
	// Followees returns up to limit of the accounts that each one follows, latest first.
	Followees(ctx context.Context, accounts []id.ID, limit int) (map[id.ID][]id.ID, error)
	FollowerCounts(ctx context.Context, accounts []id.ID) (map[id.ID]int, error)
	// Profiles tells which accounts are Private or Absent.
	Profiles(ctx context.Context, accounts []id.ID) (map[id.ID]relation.Relation, error)
	// Participants returns some of the accounts that anyone can see to have a part in each topic. A post's author is first.
	Participants(ctx context.Context, topics []id.ID) (map[id.ID][]id.ID, error)
}

// Subject is an account to rank for.
type Subject struct {
	ID                   id.ID
	Followees, Followers []id.ID // Latest first: all of the former, and some of the latter.
	Unwanted             []id.ID // These are not picked.
	Topics               []id.ID // The posts and hashtags that it takes an interest in.
}

// Pick is an account to suggest, with what speaks for it.
type Pick struct {
	Account id.ID
	Via     id.ID // One of the subject's followees that follows it, if any does.
	Similar bool  // It has a part in one of the subject's topics.
}

// Ranker remembers what it has read, so one serves for many subjects, for as long as that is recent
// enough. It is not for concurrent use.
type Ranker struct {
	graph
	popular []id.ID
	places  places
}

// New returns a Ranker that is given the most followed accounts, most first.
func New(source Source, popular []id.ID) *Ranker {
	return &Ranker{graph: newGraph(source), popular: popular}
}

// Rank returns each subject's picks, best first. The subjects take each step together, and share its reads.
func (r *Ranker) Rank(ctx context.Context, subjects []Subject) (_ [][]Pick, err error) {
	defer func() {
		// A failed read leaves nodes that are marked as read and are not.
		if err != nil || len(r.nodes) > maxNodes || r.edges > maxEdges {
			r.graph = newGraph(r.source)
		}
	}()
	walks, popular := make([]*walk, len(subjects)), r.refsOf(r.popular)
	for i, subject := range subjects {
		walks[i] = r.start(subject, popular)
	}
	for _, step := range []struct {
		needs func(*walk) []ref
		read  func(context.Context, []ref) error
		take  func(*walk)
	}{
		{(*walk).voters, r.open, (*walk).gather},
		{(*walk).shortlist, r.measure, (*walk).weigh},
		{(*walk).leaders, r.open, (*walk).extend},
	} {
		var needed []ref
		for _, w := range walks {
			needed = append(needed, step.needs(w)...)
		}
		if err := step.read(ctx, needed); err != nil {
			return nil, err
		}
		for _, w := range walks {
			step.take(w)
		}
	}
	picks := make([][]Pick, len(walks))
	for i, w := range walks {
		picks[i] = w.picks()
	}
	return picks, nil
}
