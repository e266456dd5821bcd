package search

import (
	"slices"
	"strings"
)

// Changing what this file or colourName makes of media needs a reindex.

const (
	// squareness is how much longer than the other one side of a square may be.
	squareness = 1.05
	// Where the bands of duration start, in seconds.
	mediumFrom, longFrom = 30, 180
)

// filterValues returns what may follow a filter's name, or nothing if there is no such filter.
func filterValues(name string) []string {
	switch name {
	case "has":
		return []string{"photo", "animation", "video"}
	case "shape":
		return []string{"landscape", "portrait", "square"}
	case "duration":
		return []string{"short", "medium", "long"}
	case "color":
		return []string{"black", "grey", "white", "red", "orange", "brown", "yellow", "green", "teal", "blue", "purple", "pink"}
	default:
		return nil
	}
}

// filterTerm returns the term of a filter, which is kept among a post's tags. No hashtag has its *.
func filterTerm(name, value string) (term string, known bool) {
	return name + "*" + value, slices.Contains(filterValues(name), value)
}

// parseFilter returns the term that a folded word such as has:photo asks for.
func parseFilter(word string) (term string, known bool) {
	name, value, _ := strings.Cut(word, ":")
	if name == "colour" {
		name = "color"
	}
	switch value {
	case "gray":
		value = "grey"
	case "photos", "image", "images", "picture":
		value = "photo"
	case "videos":
		value = "video"
	case "gif":
		value = "animation"
	}
	return filterTerm(name, value)
}

// filterTerms returns the terms of the filters that the media meets.
func (m Media) filterTerms() (all []string) {
	add := func(name, value string) {
		if term, known := filterTerm(name, value); known {
			all = append(all, term)
		}
	}
	add("has", strings.ToLower(m.Kind))
	add("shape", shape(float64(m.Width), float64(m.Height)))
	add("duration", durationBand(m.DurationSeconds))
	add("color", colourName(m.Colour))
	return all
}

func shape(width, height float64) string {
	switch {
	case width <= 0 || height <= 0:
		return ""
	case width > height*squareness:
		return "landscape"
	case height > width*squareness:
		return "portrait"
	default:
		return "square"
	}
}

func durationBand(seconds float64) string {
	switch {
	case seconds <= 0:
		return ""
	case seconds < mediumFrom:
		return "short"
	case seconds < longFrom:
		return "medium"
	default:
		return "long"
	}
}
