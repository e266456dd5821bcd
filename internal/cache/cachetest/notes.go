package cachetest

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/cache"
	"tidings/internal/id"
)

// Notes is a store of texts, which counts its reads and lets a test act in the middle of one.
type Notes struct {
	mu      sync.Mutex
	texts   map[id.ID]string
	loads   int
	midRead func()
}

// Table returns the notes as seen through a cache.
func (n *Notes) Table(c *cache.Cache) cache.Table[string] {
	return cache.Table[string]{Cache: c, Kind: "note", Format: 1, Load: n.load}
}

// Set commits a text, or with an empty one deletes it. It tells no cache.
func (n *Notes) Set(note id.ID, text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.texts == nil {
		n.texts = map[id.ID]string{}
	}
	n.texts[note] = text
}

// Loads returns how many reads there have been since it was last called.
func (n *Notes) Loads() (loads int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	loads, n.loads = n.loads, 0
	return loads
}

// MidRead has the next read call act, after it has found its values and before it returns them.
func (n *Notes) MidRead(act func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.midRead = act
}

func (n *Notes) load(_ context.Context, ids []id.ID) (map[id.ID]*string, error) {
	n.mu.Lock()
	found, act := map[id.ID]*string{}, n.midRead
	n.loads, n.midRead = n.loads+1, nil
	for _, note := range ids {
		if text := n.texts[note]; text != "" {
			found[note] = &text
		}
	}
	n.mu.Unlock()
	if act != nil {
		act()
	}
	return found, nil
}

// Text reads one note, which is empty if it does not exist.
func Text(t *testing.T, table cache.Table[string], note id.ID) string {
	t.Helper()
	found, err := table.Get(t.Context(), []id.ID{note})
	if assert.NoError(t, err); found[note] == nil {
		return ""
	}
	return *found[note]
}
