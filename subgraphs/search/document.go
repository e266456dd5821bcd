package search

import (
	"math"

	"tidings/internal/id"
)

// wall stands before each aside and alt text. No query has it, so no phrase runs from one text into the next.
const wall = "*"

// A document's version is the sum of its post's and its media's. Each of those only rises, so the
// worker that reads last has the highest sum, and that is never below the post's own version.
const (
	// removedVersion counts for media that has gone, or its going would lower the sum.
	removedVersion = 1 << 40
	// deletedVersion is above every sum, since a deletion is final.
	deletedVersion = math.MaxInt64
)

// document analyses a post with its media, which it looks up among those given.
func (p Post) document(media map[id.ID]Media) PostDocument {
	if p.Deleted {
		return PostDocument{ID: p.ID, AuthorID: p.AuthorID, Version: deletedVersion}
	}
	document := PostDocument{ID: p.ID, AuthorID: p.AuthorID, Version: p.Version, Terms: terms(fold(p.Text)), Tags: languageTerms(p.Language)}
	for _, aside := range p.Asides {
		document.add(aside)
	}
	for _, tag := range p.Hashtags {
		if term := tagTerm(fold(tag)); term != "" {
			document.Tags = append(document.Tags, term)
		}
	}
	for _, mediaID := range p.MediaIDs {
		m, exists := media[mediaID]
		if !exists {
			m.Version = removedVersion
		}
		document.Version += m.Version
		document.Tags = append(document.Tags, m.filterTerms()...)
		document.add(m.AltText)
	}
	return document
}

func (d *PostDocument) add(text string) {
	if more := terms(fold(text)); len(more) > 0 {
		d.Terms = append(append(d.Terms, wall), more...)
	}
}
