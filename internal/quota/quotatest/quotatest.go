// Package quotatest owns the contract of quota.Ledger.
package quotatest

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/quota"
)

// Pair is one ledger on the real clock, as two processes see it.
type Pair [2]quota.Ledger

// Run checks the contract.
func Run(t *testing.T, open func(*testing.T) Pair) {
	contract.Run(t, open, contract.Checks[Pair]{
		"a refusal takes nothing":         refusal,
		"racing spenders never overdraw":  race,
		"a window closes and opens again": renewal,
	})
}

func refusal(t *testing.T, ledgers Pair) {
	hourly := quota.Policy{Points: 10, Window: time.Hour}
	for i, step := range []struct {
		account   string
		policy    quota.Policy
		points    int
		granted   bool
		remaining int
	}{
		{"a", hourly, 11, false, 10},
		{"a", hourly, 7, true, 3},
		{"a", hourly, 4, false, 3},
		{"b", hourly, 4, true, 6},
		{"a", hourly, 3, true, 0},
		{"a", quota.Policy{Points: 5, Window: time.Hour}, 1, false, 0},
		{"a", quota.Policy{Points: 12, Window: time.Hour}, 1, true, 1},
		{"a", quota.Policy{Points: 10, Window: 2 * time.Hour}, 1, true, 9},
	} {
		balance := contract.Must(ledgers[i%2].Spend(t.Context(), step.account, step.policy, step.points))(t)
		assert.Equal(t, step.granted, balance.Granted, "step %d", i)
		assert.Equal(t, step.remaining, balance.Remaining, "step %d", i)
		assert.InDelta(t, step.policy.Window, balance.Reset, float64(10*time.Minute), "step %d", i)
	}
}

func race(t *testing.T, ledgers Pair) {
	var granted atomic.Int64
	var spenders sync.WaitGroup
	for i := range 40 {
		spenders.Go(func() {
			balance, err := ledgers[i%2].Spend(t.Context(), "a", quota.Policy{Points: 100, Window: time.Hour}, 7)
			if assert.NoError(t, err) && balance.Granted {
				granted.Add(1)
			}
		})
	}
	spenders.Wait()
	assert.EqualValues(t, 14, granted.Load())
}

// renewal keeps spending, which must not hold the window open.
func renewal(t *testing.T, ledgers Pair) {
	policy := quota.Policy{Points: 1_000_000, Window: 200 * time.Millisecond}
	require.True(t, contract.Must(ledgers[0].Spend(t.Context(), "a", policy, 1))(t).Granted)
	require.Eventually(t, func() bool {
		balance, err := ledgers[1].Spend(t.Context(), "a", policy, 1)
		return err == nil && balance.Remaining == policy.Points-1
	}, time.Minute, 10*time.Millisecond)
}
