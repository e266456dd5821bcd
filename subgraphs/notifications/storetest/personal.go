package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/notifications"
)

// RunPersonal checks the contract of notifications.PersonalStore.
func RunPersonal(t *testing.T, store notifications.Store) {
	ctx := t.Context()
	erase := func(account id.ID) (batches int) {
		for contract.Must(store.EraseAccount(ctx, account, 2))(t) {
			batches++
		}
		return batches
	}
	record(t, store, "1", like("shared", "kept"))
	record(t, store, "2", like("other", "kept"))
	record(t, store, "3", like("shared", "gone"))
	record(t, store, "4", like("alone", "gone"))
	record(t, store, "5", at(2, false, like("undone", "gone")))
	record(t, store, "6", notifications.Act{NotificationID: "ntf_follow", RecipientID: recipient, ActorID: "usr_gone", Kind: notifications.Follow, Active: true})
	record(t, store, "7", at(2, false, like("undone", "kept")))
	require.NoError(t, store.MarkRead(ctx, recipient, "2"))
	require.NoError(t, store.SetPreference(ctx, recipient, notifications.PreferenceChange{Kind: notifications.Like, Push: new(false)}))
	log(t, store, time.Now(), "ntf_other")

	assert.Equal(t, 2, erase("usr_gone"))
	assert.Equal(t, []page.Entry{{Position: "2", ID: "ntf_other"}, {Position: "1", ID: "ntf_shared"}}, inbox(t, store))
	assert.Equal(t, "2", contract.Must(store.ReadMark(ctx, recipient))(t))

	assert.Equal(t, 2, erase(recipient))
	assert.Empty(t, inbox(t, store))
	assert.Empty(t, contract.Must(store.ReadMark(ctx, recipient))(t))
	assert.Empty(t, contract.Must(store.Preferences(ctx, recipient))(t))
	assert.Empty(t, contract.Must(store.Changes(ctx, recipient, 0, 9))(t))
	assert.Zero(t, contract.Must(store.Head(ctx, recipient))(t).Sequence)
	assert.Zero(t, erase("usr_kept"), "its acts went with their recipient")

	require.NoError(t, store.RemovePost(ctx, "pst_removed"))
	require.NoError(t, store.ForgetPosts(ctx, []id.ID{"pst_removed"}))
	record(t, store, "8", like("removed", "kept"))
	assert.Len(t, inbox(t, store), 1, "nothing is known of the post any more")
}
