// Package events owns how one subgraph's writes reach the others. A store commits an event in its
// outbox with the write; a relay moves it to the queue, once for each consumer that wants it; a
// worker runs the consumer's handler. Delivery is at least once and in any order, so handlers are
// idempotent and compare versions.
package events

import (
	"encoding/json"
	"fmt"

	"tidings/internal/id"
)

// Format is the version of the envelope and its payloads. Adding a field does not change it.
const Format = 1

// Event records one write. Its JSON is the stored form, in outboxes and in the queue.
type Event struct {
	Format int    `json:"format"`
	ID     id.ID  `json:"id"`
	Type   string `json:"type"`
	// Version orders the events about one entity. The store sets it as it commits.
	Version int64           `json:"version"`
	Data    json.RawMessage `json:"data"`
	// Trace is the W3C traceparent of the write, if that was traced. The outbox sets it as it commits.
	Trace string `json:"trace,omitempty"`
}

// Payload is the body of an event. It holds IDs and flags, never users' text, so that a deletion
// need reach only the dead letters.
type Payload interface {
	eventType() string
}

// New returns an event for a store to commit.
func New(ids *id.Source, payload Payload) Event {
	data, err := json.Marshal(payload)
	if err != nil {
		panic(err) // Payloads are the plain structs of this package.
	}
	return Event{Format: Format, ID: ids.New(id.Event), Type: payload.eventType(), Data: data}
}

// At returns the event with its entity's version.
func (e Event) At(version int64) Event {
	e.Version = version
	return e
}

func decode[P Payload](e Event) (payload P, err error) {
	if e.Format != Format {
		return payload, fmt.Errorf("the event has format %d, and this release reads format %d", e.Format, Format)
	}
	err = json.Unmarshal(e.Data, &payload)
	return payload, err
}
