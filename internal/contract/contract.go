// Package contract owns the frame of the suites that every back end of a store passes.
package contract

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Checks are the clauses of a contract, by name.
type Checks[S any] map[string]func(*testing.T, S)

// Run runs each check in parallel, on an empty store of its own.
func Run[S any](t *testing.T, open func(*testing.T) S, checks Checks[S]) {
	for name, check := range checks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, open(t))
		})
	}
}

// Must unwraps the result of a call that has to succeed: Must(store.Read(ctx))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}
