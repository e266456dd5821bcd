package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

// RunExpiry checks the contract of media.ExpiryStore.
func RunExpiry(t *testing.T, store Store) {
	ctx, now := t.Context(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, mediaID := range []id.ID{"med_1", "med_2", "med_3", "med_9"} {
		m := media.Media{ID: mediaID, OwnerID: "usr_owner", Content: media.Content{Status: media.Processing}}
		require.NoError(t, store.Create(ctx, m, "", changed(m)))
	}
	due := func(at time.Time) []id.ID { return contract.Must(store.Due(ctx, at, "med_5", 9))(t) }
	reserve := func(owner id.ID, ids ...id.ID) int {
		return contract.Must(store.Reserve(ctx, owner, ids, now.Add(time.Hour)))(t)
	}
	old := due(now)
	assert.ElementsMatch(t, []id.ID{"med_1", "med_2", "med_3"}, old)
	assert.Len(t, contract.Must(store.Due(ctx, now, "med_5", 2))(t), 2)

	require.NoError(t, store.Postpone(ctx, []id.ID{"med_3"}, now.Add(2*time.Hour)))
	assert.Zero(t, reserve("usr_other", "med_1"))
	assert.Equal(t, 2, reserve("usr_owner", "med_2", "med_3", "med_none"))
	assert.Equal(t, []id.ID{"med_1"}, contract.Must(store.Condemn(ctx, old, now))(t), "what is reserved at the last moment is spared")
	assert.Zero(t, reserve("usr_owner", "med_1"), "what is condemned cannot be reserved")

	assert.Equal(t, []id.ID{"med_1"}, due(now), "an interrupted removal is taken up again")
	assert.ElementsMatch(t, []id.ID{"med_1", "med_2"}, due(now.Add(time.Hour)), "a time never moves back")
}
