package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"tidings/internal/markup"
	"tidings/internal/text"
)

// Span is a stretch of a text, from an offset to just before another.
type Span struct{ Start, End int }

// Highlights returns the stretches of a text that match a query's words, phrases and tags, in order.
// None touches another, and none divides a character.
func (s *Service) Highlights(body, typed string, unit text.Unit) ([]*Span, error) {
	w, err := parseWish(typed, s.deps.Now())
	if err != nil {
		return nil, err
	}
	spans := w.wanted.matchesIn(body)
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := []*Span{}
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, &span)
		}
	}
	measure := unit.Ruler(body)
	for _, span := range merged {
		span.Start, span.End = measure(span.Start), measure(span.End)
	}
	return merged, nil
}

// matchesIn gives offsets in bytes.
func (c criteria) matchesIn(body string) (spans []Span) {
	folded, origins := foldTraced(body)
	all, places := locatedTerms(folded)
	for _, phrase := range c.phrases {
		for _, i := range phrase.in(all) {
			spans = append(spans, Span{origins[places[i].Start].Start, origins[places[i+len(phrase)-1].End-1].End})
		}
	}
	for _, entity := range markup.Parse(body) {
		if entity.Kind == markup.Hashtag && slices.Contains(c.tags, tagTerm(fold(entity.Value))) {
			spans = append(spans, Span{entity.Start, entity.End})
		}
	}
	return spans
}

// foldTraced is fold that also tells, for each byte of its result, the character that it came from.
func foldTraced(body string) (string, []Span) {
	var folded strings.Builder
	var origins []Span
	for characters := uniseg.NewGraphemes(body); characters.Next(); {
		start, end := characters.Positions()
		written, _ := folded.WriteString(fold(characters.Str()))
		origins = append(origins, slices.Repeat([]Span{{start, end}}, written)...)
	}
	return folded.String(), origins
}
