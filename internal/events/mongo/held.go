package mongo

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// maxHeld bounds what a process remembers while the queue is down. A search finds the rest.
const maxHeld = 4096

// held is the letters that a process knows to be committed, and leased to it.
type held struct {
	mu      sync.Mutex
	letters map[string]letter
}

func (h *held) add(letters []letter) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, l := range letters {
		if len(h.letters) < maxHeld {
			h.letters[l.Key] = l
		}
	}
}

func (h *held) remove(keys []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, key := range keys {
		delete(h.letters, key)
	}
}

// forget drops the letters whose leases end before a time, and reports whether there were any.
func (h *held) forget(before time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	had := len(h.letters)
	maps.DeleteFunc(h.letters, func(_ string, l letter) bool { return l.Until.Before(before) })
	return len(h.letters) < had
}

func (h *held) oldest(limit int) []letter {
	h.mu.Lock()
	all := slices.Collect(maps.Values(h.letters))
	h.mu.Unlock()
	slices.SortFunc(all, func(a, b letter) int { return strings.Compare(a.Key, b.Key) })
	return all[:min(len(all), limit)]
}
