// Package storetest owns the contract that every store of erasures passes.
package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/subgraphs/users/personal"
)

// Run checks the contract of personal.Store.
func Run(t *testing.T, store personal.Store) {
	ctx, now := t.Context(), time.UnixMilli(1_800_000_000_000).UTC()
	later := now.Add(time.Minute)
	due := func(at time.Time) []personal.Erasure { return contract.Must(store.Due(ctx, at, 9))(t) }
	for range 2 {
		require.NoError(t, store.Bury(ctx, "a"))
	}
	assert.True(t, contract.Must(store.Buried(ctx, "a"))(t))
	assert.False(t, contract.Must(store.Buried(ctx, "b"))(t))

	require.NoError(t, store.Request(ctx, "usr_a", later))
	require.NoError(t, store.Request(ctx, "usr_b", now))
	require.NoError(t, store.Request(ctx, "usr_b", later))
	a, b := personal.Erasure{Account: "usr_a", Due: later, Version: 1}, personal.Erasure{Account: "usr_b", Due: now, Version: 1}
	assert.Equal(t, []personal.Erasure{b}, due(now), "asking again changes nothing")
	assert.Equal(t, []personal.Erasure{b, a}, due(later))

	b.Stage = personal.Compacting
	assert.True(t, contract.Must(store.Save(ctx, b))(t))
	assert.False(t, contract.Must(store.Save(ctx, b))(t), "one worker gets it")
	b.Version++
	assert.Equal(t, []personal.Erasure{b}, due(now))

	require.NoError(t, store.Request(ctx, "usr_b", later))
	require.NoError(t, store.Finish(ctx, b))
	b.Stage, b.Version = personal.Rechecking, b.Version+1
	assert.Equal(t, []personal.Erasure{b}, due(now), "a late request is not lost")

	require.NoError(t, store.Finish(ctx, b))
	assert.Equal(t, []personal.Erasure{a}, due(later))
}
