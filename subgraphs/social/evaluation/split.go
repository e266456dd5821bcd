package evaluation

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"tidings/internal/edgelist"
	"tidings/internal/id"
	"tidings/internal/relation"
)

// split is a graph with some of its edges hidden. Nodes are numbered from 0, and each list ascends.
// It implements recommend.Source as a site would that had imported the rest, in which the highest
// node in a list is the latest.
type split struct {
	following, followers, hidden [][]int
	popular                      []int // Most followed first.
	ids                          []id.ID
	nodes                        map[id.ID]int
	hiddenEdges                  int
}

// hide hides a share of the pairs that an edge joins, in both directions. Otherwise following back would give them away.
func hide(graph *edgelist.Graph, share float64, random *rand.Rand) *split {
	count := len(graph.Nodes)
	s := &split{following: make([][]int, count), followers: make([][]int, count), hidden: make([][]int, count), nodes: map[id.ID]int{}}
	for node := range count {
		s.ids = append(s.ids, id.Of(id.User, fmt.Sprintf("%010d", node)))
		s.nodes[s.ids[node]] = node
	}
	pair := func(e edgelist.Edge) edgelist.Edge {
		return edgelist.Edge{From: min(e.From, e.To), To: max(e.From, e.To)}
	}
	var pairs []edgelist.Edge
	hidden := map[edgelist.Edge]bool{}
	for _, edge := range graph.Edges {
		if _, listed := hidden[pair(edge)]; !listed {
			hidden[pair(edge)], pairs = false, append(pairs, pair(edge))
		}
	}
	for _, i := range random.Perm(len(pairs))[:int(share*float64(len(pairs))+0.5)] {
		hidden[pairs[i]] = true
	}
	for _, edge := range graph.Edges {
		from, _ := slices.BinarySearch(graph.Nodes, edge.From)
		to, _ := slices.BinarySearch(graph.Nodes, edge.To)
		if hidden[pair(edge)] {
			s.hidden[from] = append(s.hidden[from], to)
			s.hiddenEdges++
		} else {
			s.following[from], s.followers[to] = append(s.following[from], to), append(s.followers[to], from)
		}
	}
	for node, followers := range s.followers {
		if len(followers) > 0 {
			s.popular = append(s.popular, node)
		}
	}
	slices.SortFunc(s.popular, s.byPopularity)
	return s
}

func (s *split) byPopularity(a, b int) int {
	return cmp.Or(len(s.followers[b])-len(s.followers[a]), a-b)
}

func (s *split) idsOf(nodes []int) []id.ID {
	ids := make([]id.ID, len(nodes))
	for i, node := range nodes {
		ids[i] = s.ids[node]
	}
	return ids
}

func (s *split) latest(list []int, limit int) []id.ID {
	ids := s.idsOf(list[max(0, len(list)-limit):])
	slices.Reverse(ids)
	return ids
}

func (s *split) Followees(_ context.Context, accounts []id.ID, limit int) (map[id.ID][]id.ID, error) {
	lists := make(map[id.ID][]id.ID, len(accounts))
	for _, account := range accounts {
		lists[account] = s.latest(s.following[s.nodes[account]], limit)
	}
	return lists, nil
}

func (s *split) FollowerCounts(_ context.Context, accounts []id.ID) (map[id.ID]int, error) {
	counts := make(map[id.ID]int, len(accounts))
	for _, account := range accounts {
		counts[account] = len(s.followers[s.nodes[account]])
	}
	return counts, nil
}

// Profiles finds none that is private or absent.
func (*split) Profiles(context.Context, []id.ID) (map[id.ID]relation.Relation, error) {
	return nil, nil
}

// Participants finds none, since an edge list has no posts.
func (*split) Participants(context.Context, []id.ID) (map[id.ID][]id.ID, error) { return nil, nil }
