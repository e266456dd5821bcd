package search

import "slices"

const (
	// BM25's usual constants, and the length in terms of an ordinary post.
	saturation, lengthWeight, ordinaryLength = 1.2, 0.75, 20
	// What it adds that two of the query's words stand together as typed, and that a word is also a tag.
	adjacentBonus, tagBonus = 1, 0.5
)

// score is how well a document answers the criteria, in thousandths. It is BM25 without the rarity of
// terms, which says little when every match has them all. So it depends on no other post: hidden ones
// sway nothing, and new ones reorder nothing.
func (c criteria) score(d PostDocument) int {
	damping := saturation * (1 - lengthWeight + lengthWeight*float64(len(d.Terms))/ordinaryLength)
	weigh := func(count int) float64 { return float64(count) * (saturation + 1) / (float64(count) + damping) }
	var total float64
	for i, phrase := range c.phrases {
		total += weigh(len(phrase.in(d.Terms)))
		if i > 0 && len(slices.Concat(c.phrases[i-1], phrase).in(d.Terms)) > 0 {
			total += adjacentBonus
		}
		if len(phrase) == 1 && slices.Contains(d.Tags, phrase[0]) {
			total += tagBonus
		}
	}
	total += float64(len(c.tags)) * weigh(1)
	return int(1000 * total)
}

// in returns the index of each place where the phrase starts among the terms.
func (p Phrase) in(terms []string) (starts []int) {
	for i := 0; i+len(p) <= len(terms); i++ {
		if slices.Equal(terms[i:i+len(p)], p) {
			starts = append(starts, i)
		}
	}
	return starts
}
