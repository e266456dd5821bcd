package storetest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/subgraphs/users/partners"
)

// RunUsage checks the contract of partners.UsageStore.
func RunUsage(t *testing.T, open func(*testing.T) partners.UsageStore) {
	contract.Run(t, open, contract.Checks[partners.UsageStore]{"writers are summed, and repeats are not": usageSums})
}

func usageSums(t *testing.T, store partners.UsageStore) {
	ctx := t.Context()
	used := func(day, operation string, n int64) partners.Usage {
		return partners.Usage{Day: day, Partner: "cli_a", Operation: operation, Requests: 2 * n, Cost: 10 * n, Refused: n}
	}
	for _, total := range []int64{1, 3, 3, 2} {
		require.NoError(t, store.SaveUsage(ctx, "one", []partners.Usage{used("2026-03-02", "Profile", total), used("2026-03-01", "Profile", 1)}))
	}
	require.NoError(t, store.SaveUsage(ctx, "two", []partners.Usage{used("2026-03-02", "Profile", 4), used("2026-03-02", "$id", 1)}))
	all := []partners.Usage{used("2026-03-01", "Profile", 1), used("2026-03-02", "$id", 1), used("2026-03-02", "Profile", 7)}
	assert.Equal(t, all, contract.Must(store.Usage(ctx, "2026-03-01"))(t))
	assert.Equal(t, all[1:], contract.Must(store.Usage(ctx, "2026-03-02"))(t))

	require.NoError(t, store.DeleteUsage(ctx, "2026-03-02"))
	assert.Equal(t, all[1:], contract.Must(store.Usage(ctx, "2026-01-01"))(t))
}
