// Package recommend owns choosing whom an account might follow. It reads the graph through a Source and
// writes nothing, so workers and the evaluation run the same code.
package recommend

import (
	"context"
	"slices"

	"tidings/internal/id"
	"tidings/internal/relation"
)

const (
	// PopularAccounts is how many of the most followed accounts are offered to everyone.
	PopularAccounts = 200
	// SubjectFollowers is how many of an account's latest followers count.
	SubjectFollowers = 200

	// rankingLength is the most picks that an account gets.
	rankingLength = 50
	// A walk starts from this many of an account's latest followees, and reads this many of the latest in each list.
	walkedFollowees, listLength = 300, 500
	// A Ranker forgets the graph once it holds more nodes or edges than this.
	maxNodes, maxEdges = 250_000, 4_000_000
)

// Source is the graph. Each method may leave out what it has nothing to say about.
type Source interface {
	// Followees returns up to limit of the accounts that each one follows, latest first.
	Followees(ctx context.Context, accounts []id.ID, limit int) (map[id.ID][]id.ID, error)
	Sizes(ctx context.Context, accounts []id.ID) (map[id.ID]Size, error)
	// Profiles tells which accounts are Private or Absent.
	Profiles(ctx context.Context, accounts []id.ID) (map[id.ID]relation.Relation, error)
	// Participants returns some of the accounts that anyone can see to have a part in each topic.
	Participants(ctx context.Context, topics []id.ID) (map[id.ID][]id.ID, error)
}

// Size is the length of an account's lists.
type Size struct{ Followers, Following int }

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

// Ranker remembers what it has read, so one serves for many subjects, and only for as long as that may
// be out of date. It is not for concurrent use.
type Ranker struct {
	graph
	popular []id.ID
	tally   tally
}

// New returns a Ranker that is given the most followed accounts, most first.
func New(source Source, popular []id.ID) *Ranker {
	return &Ranker{graph: newGraph(source), popular: popular}
}

// Rank returns each subject's picks, best first.
func (r *Ranker) Rank(ctx context.Context, subjects []Subject) ([][]Pick, error) {
	if len(r.nodes) > maxNodes || r.edges > maxEdges {
		r.graph = newGraph(r.source)
	}
	walks := make([]walk, len(subjects))
	var accounts, topics []ref
	for i, s := range subjects {
		walks[i] = r.start(s)
		accounts, topics = append(accounts, walks[i].followees...), append(topics, walks[i].topics...)
	}
	if err := r.read(ctx, accounts, topics); err != nil {
		r.graph = newGraph(r.source) // It has marked nodes as read that are not.
		return nil, err
	}
	picks := make([][]Pick, len(subjects))
	for i, w := range walks {
		picks[i] = r.score(w)
	}
	return picks, nil
}

// walk is a subject's place in the graph.
type walk struct {
	followees, followers, topics []ref
	barred                       []ref
}

func (r *Ranker) start(s Subject) walk {
	followees := r.refsOf(s.Followees)
	return walk{
		followees: followees[:min(len(followees), walkedFollowees)], followers: r.refsOf(s.Followers), topics: r.refsOf(s.Topics),
		barred: slices.Concat(followees, r.refsOf(s.Unwanted), []ref{r.ref(s.ID)}),
	}
}

func (r *Ranker) read(ctx context.Context, accounts, topics []ref) error {
	if err := r.openAccounts(ctx, accounts); err != nil {
		return err
	}
	if err := r.openTopics(ctx, topics); err != nil {
		return err
	}
	return r.measure(ctx, accounts)
}
