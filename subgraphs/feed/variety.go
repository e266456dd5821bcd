package feed

import (
	"cmp"
	"slices"

	"tidings/internal/id"
)

const (
	// repeatDiscount multiplies a post's score once for each better one by its author.
	repeatDiscount = 0.7
	// authorGap is how many posts stand between two by one author, for as long as there are others.
	authorGap = 3
)

// byScore orders candidates from the best, and the newer of two equals first.
func byScore(candidates []candidate, score Scorer) []Pick {
	type scored struct {
		Pick
		score float64
	}
	all := make([]scored, len(candidates))
	for i, c := range candidates {
		all[i] = scored{c.Pick, score(c.Signals)}
	}
	better := func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.PostID, a.PostID)) }
	slices.SortFunc(all, better)
	weights := map[id.ID]float64{}
	for i, c := range all {
		weight, repeated := weights[c.AuthorID]
		if !repeated {
			weight = 1
		}
		all[i].score, weights[c.AuthorID] = c.score*weight, weight*repeatDiscount
	}
	slices.SortFunc(all, better)
	picks := make([]Pick, len(all))
	for i, c := range all {
		picks[i] = c.Pick
	}
	return picks
}

// spaced adds picks to a ranking until it is full. It keeps their order, but holds an author back
// until the widest gap that the rest allow.
func spaced(ranking, picks []Pick) []Pick {
	for picks = slices.Clone(picks); len(picks) > 0 && len(ranking) < rankingLength; {
		next := -1
		for gap := min(authorGap, len(ranking)); next < 0; gap-- {
			recent := ranking[len(ranking)-gap:]
			next = slices.IndexFunc(picks, func(p Pick) bool {
				return !slices.ContainsFunc(recent, func(r Pick) bool { return r.AuthorID == p.AuthorID })
			})
		}
		picks[next].Rank = len(ranking)
		ranking = append(ranking, picks[next])
		picks = slices.Delete(picks, next, next+1)
	}
	return ranking
}
