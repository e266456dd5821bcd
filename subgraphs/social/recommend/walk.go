package recommend

import (
	"cmp"
	"slices"

	"tidings/internal/id"
)

// candidate is an account that a walk has reached.
type candidate struct {
	evidence
	account, via ref     // via is set if common is.
	viaVote      float64 // The highest of the votes, which is via's.
	similar      bool
	total        float64
}

// walk is one subject's way through the graph: gather, weigh and extend.
type walk struct {
	*Ranker
	followees, followers, topics, popular []ref
	unwanted, barred                      []ref // The barred are those, the subject and all its followees.
	candidates, leading                   []candidate
}

func (r *Ranker) start(s Subject, popular []ref) *walk {
	followees, unwanted := r.refsOf(s.Followees), r.refsOf(s.Unwanted)
	return &walk{
		Ranker: r, followees: followees[:min(len(followees), walkedFollowees)], followers: r.refsOf(s.Followers), topics: r.refsOf(s.Topics),
		popular: popular, unwanted: unwanted, barred: slices.Concat(followees, unwanted, []ref{r.ref(s.ID)}),
	}
}

func (w *walk) voters() []ref { return slices.Concat(w.followees, w.topics) }

// gather collects the votes, and keeps the most promising candidates and the most followed accounts.
func (w *walk) gather() {
	p := w.places.reset(len(w.nodes), w.barred)
	// reach shows each of a list's new accounts its vote.
	reach := func(list []ref, count func(c *candidate, vote float64)) {
		share := vote(p.countNew(list))
		for _, account := range list {
			if c := p.add(account); c != nil {
				count(c, share)
			}
		}
	}
	reach(w.popular, func(*candidate, float64) {})
	famous := len(p.candidates)
	for _, followee := range w.followees {
		reach(w.nodes[followee].list, func(c *candidate, vote float64) {
			c.common, c.votes = c.common+1, c.votes+vote
			if vote > c.viaVote {
				c.via, c.viaVote = followee, vote
			}
		})
	}
	for _, topic := range slices.DeleteFunc(w.topics, w.shunned) {
		reach(w.nodes[topic].list, func(c *candidate, vote float64) { c.similar, c.other = true, c.other+topicWeight*vote })
	}
	reach(w.followers, func(c *candidate, vote float64) { c.other += followerWeight * vote })

	// Until a candidate's followers are counted, it is taken to have as many as the subject has followees.
	rest := p.candidates[famous:]
	for i := range rest {
		rest[i].total = rest[i].score(len(w.followees), len(w.followees))
	}
	w.candidates = slices.Concat(p.candidates[:famous], w.best(rest, shortlistLength))
}

// shunned reports whether a topic is a post by an unwanted account, which a block may hide from the subject.
func (w *walk) shunned(topic ref) bool {
	n := w.nodes[topic]
	return n.id.Kind() == id.Post && len(n.list) > 0 && slices.Contains(w.unwanted, n.list[0])
}

func (w *walk) shortlist() []ref {
	return append(accountsOf(w.candidates), w.popular[:min(len(w.popular), 1)]...)
}

// weigh scores the shortlist.
func (w *walk) weigh() {
	for i := range w.candidates {
		c := &w.candidates[i]
		c.total = c.score(w.nodes[c.account].followers, len(w.followees))
	}
	w.leading = slices.DeleteFunc(w.best(w.candidates, leaderCount), func(c candidate) bool { return c.total == 0 })
}

func (w *walk) leaders() []ref { return accountsOf(w.leading) }

// extend takes a third step: the leading candidates share one vote by their scores, and each spreads its part over
// its list. That only reorders the shortlist, so every pick has a reason. A private one's list is not the subject's to use.
func (w *walk) extend() {
	p, sum, most := w.places.reset(len(w.nodes), nil), 0.0, 0
	for _, c := range w.candidates {
		*p.add(c.account) = c
	}
	for _, leader := range w.leading {
		sum += leader.total
	}
	for _, leader := range w.leading {
		if n := w.nodes[leader.account]; !n.private {
			share := leaderWeight * leader.total / sum * vote(len(n.list))
			for _, account := range n.list {
				if c := p.find(account); c != nil {
					c.total += share
				}
			}
		}
	}
	if len(w.popular) > 0 {
		most = w.nodes[w.popular[0]].followers
	}
	for i, c := range p.candidates {
		p.candidates[i].total += fame(w.nodes[c.account].followers, most)
	}
	w.candidates = w.best(p.candidates, rankingLength)
}

func (w *walk) picks() []Pick {
	picks := make([]Pick, len(w.candidates))
	for i, c := range w.candidates {
		if picks[i] = (Pick{Account: w.nodes[c.account].id, Similar: c.similar}); c.common > 0 {
			picks[i].Via = w.nodes[c.via].id
		}
	}
	return picks
}

// best returns a copy of the highest few, highest first and then by ID. It sorts only those that might be among them.
func (w *walk) best(all []candidate, few int) []candidate {
	order := func(a, b candidate) int {
		if a.total != b.total {
			return cmp.Compare(b.total, a.total)
		}
		return cmp.Compare(w.nodes[a.account].id, w.nodes[b.account].id)
	}
	kept, cut := make([]candidate, 0, min(len(all), 2*few)), false
	for _, c := range all {
		if cut && order(c, kept[few-1]) > 0 {
			continue
		}
		if kept = append(kept, c); len(kept) == 2*few {
			slices.SortFunc(kept, order)
			kept, cut = kept[:few], true
		}
	}
	slices.SortFunc(kept, order)
	return kept[:min(len(kept), few)]
}

func accountsOf(candidates []candidate) []ref {
	accounts := make([]ref, len(candidates))
	for i, c := range candidates {
		accounts[i] = c.account
	}
	return accounts
}
