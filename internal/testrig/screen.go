package testrig

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// ScreenItem is the selection of a FeedItem that a Screen takes.
const ScreenItem = `id sortKey repostedBy { id } post { id text }`

// Screen is a feed as a client keeps it: a page, with its stream's events applied.
type Screen map[string]gjson.Result

// NewScreen returns the screen that shows the items.
func NewScreen(items []gjson.Result) Screen {
	s := Screen{}
	for _, item := range items {
		s[item.Get("id").Str] = item
	}
	return s
}

// Apply takes a FeedEvent other than GAP.
func (s Screen) Apply(event gjson.Result) {
	if item := event.Get("item"); item.IsObject() {
		s[event.Get("itemId").Str] = item
	} else {
		delete(s, event.Get("itemId").Str)
	}
}

// Lines returns the JSON of each item, from the top.
func (s Screen) Lines() []string {
	lines := []string{}
	for _, item := range slices.SortedFunc(maps.Values(s), func(a, b gjson.Result) int { return strings.Compare(b.Get("sortKey").Str, a.Get("sortKey").Str) }) {
		lines = append(lines, item.Raw)
	}
	return lines
}
