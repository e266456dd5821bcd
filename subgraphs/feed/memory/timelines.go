// Package memory owns the timelines of a single process.
package memory

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// maxEntries bounds all timelines together, to about 200 MB if each is full and shares no entries.
const maxEntries = 2_000_000

// Timelines implements feed.Timelines.
type Timelines struct {
	length int
	cache  *otter.Cache[id.ID, *timeline]
}

type timeline struct {
	mu       sync.Mutex
	build    string
	finished bool
	window   feed.Window
}

// NewTimelines returns Timelines that hold length entries each, until they go unread for idle.
func NewTimelines(length int, idle time.Duration) *Timelines {
	return &Timelines{length: length, cache: otter.Must(&otter.Options[id.ID, *timeline]{
		MaximumSize:      max(1, maxEntries/length),
		ExpiryCalculator: otter.ExpiryAccessing[id.ID, *timeline](idle),
	})}
}

// Begin implements feed.Timelines.
func (t *Timelines) Begin(_ context.Context, reader id.ID, build string) error {
	t.cache.Set(reader, &timeline{build: build})
	return nil
}

// Finish implements feed.Timelines.
func (t *Timelines) Finish(_ context.Context, reader id.ID, build string, contents feed.Window) error {
	t.change(reader, func(line *timeline) {
		if line.build == build {
			line.finished, line.window.Version = true, contents.Version
			line.window.Truncated = line.window.Truncated || contents.Truncated
			for _, entry := range contents.Entries {
				line.push(entry, t.length)
			}
		}
	})
	return nil
}

// Push implements feed.Timelines.
func (t *Timelines) Push(_ context.Context, readers []id.ID, entry page.Entry) error {
	for _, reader := range readers {
		t.change(reader, func(line *timeline) { line.push(entry, t.length) })
	}
	return nil
}

// Drop implements feed.Dropper.
func (t *Timelines) Drop(_ context.Context, readers []id.ID) error {
	for _, reader := range readers {
		t.cache.Invalidate(reader)
	}
	return nil
}

// change edits a timeline, if there is one, without counting as a use of it.
func (t *Timelines) change(reader id.ID, edit func(*timeline)) {
	if entry, ok := t.cache.GetEntryQuietly(reader); ok {
		entry.Value.mu.Lock()
		defer entry.Value.mu.Unlock()
		edit(entry.Value)
	}
}

// Read implements feed.Timelines.
func (t *Timelines) Read(_ context.Context, reader id.ID, after string, limit int) (*feed.Window, error) {
	line, ok := t.cache.GetIfPresent(reader)
	if !ok {
		return nil, nil
	}
	line.mu.Lock()
	defer line.mu.Unlock()
	if !line.finished {
		return nil, nil
	}
	return line.window.Below(after, limit), nil
}

// push adds an entry. A truncated timeline is always full, so one from below its end falls off again.
func (line *timeline) push(entry page.Entry, length int) {
	w := &line.window
	at, present := slices.BinarySearchFunc(w.Entries, entry, func(a, b page.Entry) int { return strings.Compare(b.Position, a.Position) })
	if !present {
		w.Entries = slices.Insert(w.Entries, at, entry)
	}
	if len(w.Entries) > length {
		w.Entries, w.Truncated = w.Entries[:length], true
	}
}
