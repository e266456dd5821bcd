package storetest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

// RunPersonal checks the contract of media.PersonalStore.
func RunPersonal(t *testing.T, store Store) {
	ctx, other := t.Context(), create(t, store)
	for _, mediaID := range []id.ID{"med_3", "med_1", "med_2"} {
		m := media.Media{ID: mediaID, OwnerID: "usr_gone", Content: media.Content{Status: media.Processing}}
		require.NoError(t, store.Create(ctx, m, "", changed(m)))
	}
	assert.Equal(t, []id.ID{"med_1", "med_2"}, contract.Must(store.Owned(ctx, "usr_gone", "", 2))(t))
	assert.Equal(t, []id.ID{"med_3"}, contract.Must(store.Owned(ctx, "usr_gone", "med_2", 2))(t))

	require.NoError(t, store.Erase(ctx, []id.ID{"med_1", "med_3", "med_none"}))

	assert.Equal(t, []id.ID{"med_2"}, contract.Must(store.Owned(ctx, "usr_gone", "", 9))(t))
	assert.NotNil(t, load(t, store, other))
}
