// Package evaluation owns measuring the recommender: it hides some of a graph's edges, and counts how many
// of them the recommender and the textbook methods find.
package evaluation

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"tidings/internal/edgelist"
	"tidings/internal/fault"
	"tidings/subgraphs/social/recommend"
)

const (
	cutoff = 10
	batch  = 100
)

// Options choose the split.
type Options struct {
	Seed uint64
	// Hide is the share of the joined pairs to hide.
	Hide float64
	// Sample is how many of the accounts with a hidden edge to test, or 0 for all.
	Sample int
}

// Score is one method's recall@10: the share of an account's hidden followees that are among its first ten
// suggestions, averaged over the accounts that have any.
type Score struct {
	Method string
	Recall float64
}

// Result is the outcome of one split.
type Result struct {
	Edges, Hidden, Tested int
	Ours                  Score
	Baselines             []Score
}

// Margin returns how far the recommender is above the best baseline, as a share of that.
func (r Result) Margin() float64 { return r.Ours.Recall/r.best() - 1 }

func (r Result) best() (recall float64) {
	for _, score := range r.Baselines {
		recall = max(recall, score.Recall)
	}
	return recall
}

func (r Result) String() string {
	lines := []string{fmt.Sprintf("Hid %d of %d follows, and tested %d accounts.\n\n%-48s recall@%d", r.Hidden, r.Edges, r.Tested, "method", cutoff)}
	for _, score := range append(slices.Clone(r.Baselines), r.Ours) {
		lines = append(lines, fmt.Sprintf("%-48s %.4f", score.Method, score.Recall))
	}
	if r.best() > 0 {
		lines = append(lines, fmt.Sprintf("\nAgainst the best baseline: %+.1f%%", 100*r.Margin()))
	}
	return strings.Join(lines, "\n")
}

// method returns a user's first suggestions.
type method func(user int) []int

// Run tests every method on one split. It tells progress of the accounts.
func Run(ctx context.Context, graph *edgelist.Graph, options Options, progress func(done, total int)) (Result, error) {
	if !(options.Hide > 0 && options.Hide < 1) {
		return Result{}, fault.Invalid("hide", "--hide is a share between 0 and 1, such as 0.1")
	}
	if options.Sample < 0 {
		return Result{}, fault.Invalid("sample", "--sample cannot be negative")
	}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	s := hide(graph, options.Hide, random)
	users := slices.DeleteFunc(random.Perm(len(s.ids)), func(user int) bool { return len(s.hidden[user]) == 0 })
	if len(users) == 0 {
		return Result{}, fault.Invalid("hide", "the graph is too small for that share to hide an edge")
	}
	if options.Sample > 0 {
		users = users[:min(len(users), options.Sample)]
	}
	result := Result{Edges: len(graph.Edges), Hidden: s.hiddenEdges, Tested: len(users), Ours: Score{Method: "tidings"}}
	var methods []method
	add := func(name string, m method) {
		result.Baselines, methods = append(result.Baselines, Score{Method: strings.TrimSuffix(name, ", ")}), append(methods, m)
	}
	add("most-followed", func(user int) []int { return s.fill(user, nil) })
	for _, p := range s.readings() {
		add("adamic-adar, "+p.name, s.commonNeighbours(p, adamicAdar))
		add("resource-allocation, "+p.name, s.commonNeighbours(p, resourceAllocation))
	}

	ranker, done := recommend.New(s, s.idsOf(s.popular[:min(len(s.popular), recommend.PopularAccounts)])), 0
	for some := range slices.Chunk(users, batch) {
		ours, err := s.suggest(ctx, ranker, some)
		if err != nil {
			return Result{}, err
		}
		for i, user := range some {
			result.Ours.Recall += s.recall(user, ours[i]) / float64(len(users))
			for m, suggest := range methods {
				result.Baselines[m].Recall += s.recall(user, suggest(user)) / float64(len(users))
			}
		}
		done += len(some)
		progress(done, len(users))
	}
	return result, nil
}

// suggest asks the recommender as a worker does.
func (s *split) suggest(ctx context.Context, ranker *recommend.Ranker, users []int) ([][]int, error) {
	subjects := make([]recommend.Subject, len(users))
	for i, user := range users {
		subjects[i] = recommend.Subject{
			ID: s.ids[user], Followees: s.latest(s.following[user], len(s.ids)), Followers: s.latest(s.followers[user], recommend.SubjectFollowers),
		}
	}
	rankings, err := ranker.Rank(ctx, subjects)
	if err != nil {
		return nil, err
	}
	first := make([][]int, len(users))
	for i, picks := range rankings {
		for _, pick := range picks[:min(len(picks), cutoff)] {
			first[i] = append(first[i], s.nodes[pick.Account])
		}
	}
	return first, ctx.Err()
}

func (s *split) recall(user int, suggested []int) float64 {
	found := 0
	for _, node := range s.hidden[user] {
		if slices.Contains(suggested, node) {
			found++
		}
	}
	return float64(found) / float64(len(s.hidden[user]))
}
