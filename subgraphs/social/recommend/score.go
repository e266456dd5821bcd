package recommend

import (
	"cmp"
	"slices"
)

// mark is what a walk has found out about a node.
type mark struct {
	score   float64
	via     ref
	led     bool
	similar bool
}

type tally map[ref]mark

// score has each followee and topic share one vote among the accounts in its list. A follower has a vote of its own.
func (r *Ranker) score(w walk) []Pick {
	r.tally = tally{}
	for _, follower := range w.followers {
		r.tally[follower] = mark{score: 1}
	}
	for _, followee := range w.followees {
		for _, n := range r.nodes[followee].list {
			m := r.tally[n]
			m.score, m.via, m.led = m.score+1/float64(r.nodes[followee].size.Following+1), followee, true
			r.tally[n] = m
		}
	}
	for _, topic := range w.topics {
		for _, n := range r.nodes[topic].list {
			m := r.tally[n]
			m.score, m.similar = m.score+1/float64(len(r.nodes[topic].list)+1), true
			r.tally[n] = m
		}
	}
	for _, n := range w.barred {
		delete(r.tally, n)
	}
	var best []ref
	for n := range r.tally {
		best = append(best, n)
	}
	slices.SortFunc(best, func(a, b ref) int {
		return cmp.Or(cmp.Compare(r.tally[b].score, r.tally[a].score), cmp.Compare(r.nodes[a].id, r.nodes[b].id))
	})
	picks := make([]Pick, min(len(best), rankingLength))
	for i := range picks {
		m := r.tally[best[i]]
		if picks[i] = (Pick{Account: r.nodes[best[i]].id, Similar: m.similar}); m.led {
			picks[i].Via = r.nodes[m.via].id
		}
	}
	return picks
}
