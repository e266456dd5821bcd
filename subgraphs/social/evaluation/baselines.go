package evaluation

import (
	"cmp"
	"math"
	"slices"
)

// paths is a way to read "common neighbour" in a directed graph: the lists of the first step, and of the second.
type paths struct {
	name          string
	first, second [][]int
}

// readings returns those that differ on this graph.
func (s *split) readings() []paths {
	if slices.EqualFunc(s.following, s.followers, slices.Equal) {
		return []paths{{"", s.following, s.following}}
	}
	either := make([][]int, len(s.ids))
	for node := range either {
		either[node] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.following[node], s.followers[node]))))
	}
	return []paths{
		{"followees' followees", s.following, s.following},
		{"followees' followers", s.following, s.followers},
		{"neighbours' followees", either, s.following},
		{"neighbours' neighbours", either, either},
	}
}

func adamicAdar(degree int) float64         { return 1 / math.Log(float64(max(degree, 2))) }
func resourceAllocation(degree int) float64 { return 1 / float64(degree) }

// commonNeighbours returns the method that sums a weight over all the paths, with no cap. Ties, and any
// places left over, go to the most followed.
func (s *split) commonNeighbours(p paths, weight func(degree int) float64) method {
	scores := make([]float64, len(s.ids))
	better := func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), s.byPopularity(a, b)) }
	return func(user int) (best []int) {
		var reached []int
		for _, neighbour := range p.first[user] {
			w := weight(len(p.second[neighbour]))
			for _, node := range p.second[neighbour] {
				if scores[node] == 0 {
					reached = append(reached, node)
				}
				scores[node] += w
			}
		}
		for _, node := range reached {
			if (len(best) < cutoff || better(node, best[cutoff-1]) < 0) && s.isNew(user, node) {
				at, _ := slices.BinarySearchFunc(best, node, better)
				best = slices.Insert(best, at, node)[:min(len(best)+1, cutoff)]
			}
		}
		for _, node := range reached {
			scores[node] = 0
		}
		return s.fill(user, best)
	}
}

// fill tops a list up with the most followed.
func (s *split) fill(user int, best []int) []int {
	for _, node := range s.popular {
		if len(best) >= cutoff {
			break
		}
		if s.isNew(user, node) && !slices.Contains(best, node) {
			best = append(best, node)
		}
	}
	return best
}

func (s *split) isNew(user, node int) bool {
	_, follows := slices.BinarySearch(s.following[user], node)
	return node != user && !follows
}
