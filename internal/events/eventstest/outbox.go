// Package eventstest owns the contract that every queue passes, and the checks that store
// contracts make of an outbox.
package eventstest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
)

// Drain empties an outbox as a relay would, and returns what it held.
func Drain(t testing.TB, outbox events.Outbox) []events.Event {
	t.Helper()
	unsent, err := outbox.Unsent(t.Context(), 1000)
	require.NoError(t, err)
	require.Len(t, unsent, contract.Must(outbox.Depth(t.Context()))(t))
	var first id.ID
	if len(unsent) > 0 {
		first = unsent[0].ID
	}
	require.Equal(t, first, contract.Must(outbox.Oldest(t.Context()))(t))
	require.NoError(t, outbox.MarkSent(t.Context(), id.Each(unsent, func(e events.Event) id.ID { return e.ID })))
	return unsent
}
