package personal_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/personal"
	"tidings/subgraphs/users/personal/sqlite"
	usersqlite "tidings/subgraphs/users/sqlite"
)

func TestOnlyClosedAccountsAreErasedWhicheverWayTheyAreFound(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	accounts, store := sqlitetest.Store(t, usersqlite.Open), sqlitetest.Store(t, sqlite.Open)
	for account, standing := range map[id.ID]users.Standing{"usr_active": users.Active, "usr_suspended": users.Suspended, "usr_closing": users.Closing} {
		require.NoError(t, accounts.Create(ctx, users.Registration{HandleKey: string(account), Account: users.Account{User: users.User{ID: account, Standing: standing}}}))
	}
	var begun []id.ID
	s := personal.New(personal.Deps{
		Store: store, Users: users.New(users.Deps{Store: accounts}), Now: time.Now,
		Retract: []personal.Step{personal.Once(func(_ context.Context, account id.ID) error {
			if begun = append(begun, account); len(begun) == 2 {
				stop()
			}
			return nil
		})},
	})
	require.NoError(t, store.Request(ctx, "usr_active", time.Now().Add(-time.Hour)))

	require.NoError(t, store.Bury(ctx, personal.Tombstone("usr_forgotten")))
	require.NoError(t, s.Sweep(ctx))
	require.NoError(t, s.Notice(ctx, events.New(id.NewSource(time.Now), events.PostChanged{AuthorID: "usr_suspended", MentionIDs: []id.ID{"usr_forgotten", "usr_of_another_store"}})))
	s.Run(ctx)

	assert.ElementsMatch(t, []id.ID{"usr_closing", "usr_forgotten"}, begun)
	assert.Len(t, contract.Must(store.Due(t.Context(), time.Now().Add(time.Hour), 9))(t), 2)
}
