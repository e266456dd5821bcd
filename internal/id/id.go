// Package id owns identifiers: a type prefix, an underscore and a ULID, such as
// pst_01JFY3M0Q8ZK2V7X9T4B6N5C1D. They are stored and shown in this one form.
package id

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"
)

// Kind is the type that an ID carries.
type Kind string

// The kinds of ID.
const (
	User         Kind = "usr"
	Session      Kind = "ses"
	Client       Kind = "cli"
	Secret       Kind = "sec"
	Report       Kind = "rep"
	AuditEntry   Kind = "aud"
	Invitation   Kind = "inv"
	Media        Kind = "med"
	Post         Kind = "pst"
	List         Kind = "lst"
	Channel      Kind = "chn"
	FeedItem     Kind = "itm"
	Notification Kind = "ntf"
	Event        Kind = "evt"
	Delivery     Kind = "dlv"
)

// ID names one thing. The empty ID names nothing. One that a caller made up needs no checking: it
// is simply not found.
type ID string

// Of returns the ID of the given kind that has the given key.
func Of(kind Kind, key string) ID { return ID(string(kind) + "_" + key) }

// Digest returns an ID that stands for a text and does not reveal it. Stored IDs depend on it never changing.
func Digest(kind Kind, text string) ID {
	sum := sha256.Sum256([]byte(text))
	return Of(kind, hex.EncodeToString(sum[:12]))
}

// Earliest returns an ID that none made from a time on is below, and all made before it are.
func Earliest(kind Kind, at time.Time) ID {
	var key ulid.ULID
	_ = key.SetTime(min(uint64(max(at.UnixMilli(), 0)), ulid.MaxTime())) // It fails only beyond that range.
	return Of(kind, key.String())
}

// Kind returns the type that the ID carries.
func (i ID) Kind() Kind {
	kind, _, _ := strings.Cut(string(i), "_")
	return Kind(kind)
}

// Key returns the ID without its kind. Keys sort by the time they were made, which is not
// necessarily the order in which their writes committed.
func (i ID) Key() string {
	_, key, _ := strings.Cut(string(i), "_")
	return key
}

// Time returns when the ID was made, to the millisecond, or the zero time for a malformed one.
func (i ID) Time() time.Time {
	key, err := ulid.ParseStrict(i.Key())
	if err != nil {
		return time.Time{}
	}
	return key.Timestamp().UTC()
}

// Source makes IDs. Those of one Source always ascend, even if its clock steps back.
type Source struct {
	now func() time.Time

	mu      sync.Mutex
	last    uint64
	entropy *ulid.MonotonicEntropy
}

// NewSource returns a Source that reads the given clock.
func NewSource(now func() time.Time) *Source {
	return &Source{now: now, entropy: ulid.Monotonic(rand.Reader, 0)}
}

// New returns a fresh ID.
func (s *Source) New(kind Kind) ID { return Of(kind, s.Key()) }

// Key returns a fresh key, for ordering rows that have no ID of their own.
func (s *Source) Key() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = max(s.last, ulid.Timestamp(s.now()))
	for {
		if key, err := ulid.New(s.last, s.entropy); err == nil {
			return key.String()
		}
		s.last++ // This millisecond has run out of keys.
	}
}

// Unique returns the non-empty IDs in the order of their first appearance.
func Unique(ids []ID) []ID {
	seen := make(map[ID]bool, len(ids))
	unique := make([]ID, 0, len(ids))
	for _, i := range ids {
		if i != "" && !seen[i] {
			seen[i] = true
			unique = append(unique, i)
		}
	}
	return unique
}

// Set returns the IDs as a set.
func Set(ids []ID) map[ID]bool {
	set := make(map[ID]bool, len(ids))
	for _, i := range ids {
		set[i] = true
	}
	return set
}

// Each returns the ID that pick finds in each item, without blanks or repeats.
func Each[T any](items []T, pick func(T) ID) []ID {
	ids := make([]ID, len(items))
	for i, item := range items {
		ids[i] = pick(item)
	}
	return Unique(ids)
}
