package recommend

// barredPlace is that of a node that cannot be a candidate.
const barredPlace = -1

// places finds a node's candidate without hashing. Walks take turns with it.
type places struct {
	of         []int32 // By node: one more than its index in candidates, or 0 if it has none.
	barred     []ref
	candidates []candidate
}

// reset empties it, at a cost that does not depend on the size of the graph.
func (p *places) reset(nodes int, barred []ref) *places {
	for _, c := range p.candidates {
		p.of[c.account] = 0
	}
	for _, account := range p.barred {
		p.of[account] = 0
	}
	p.of = append(p.of, make([]int32, max(0, nodes-len(p.of)))...)
	p.candidates, p.barred = p.candidates[:0], barred
	for _, account := range barred {
		p.of[account] = barredPlace
	}
	return p
}

// add returns the account's candidate, which is good until the next call, or nil if it is barred.
func (p *places) add(account ref) *candidate {
	if p.of[account] == 0 {
		p.candidates = append(p.candidates, candidate{account: account})
		p.of[account] = int32(len(p.candidates))
	}
	return p.find(account)
}

// find returns nil for an account that has not been added.
func (p *places) find(account ref) *candidate {
	if place := p.of[account]; place > 0 {
		return &p.candidates[place-1]
	}
	return nil
}

func (p *places) countNew(list []ref) (n int) {
	for _, account := range list {
		if p.of[account] != barredPlace {
			n++
		}
	}
	return n
}
