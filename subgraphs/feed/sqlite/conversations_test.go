package sqlite_test

import (
	"context"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/sqlite"
	"tidings/subgraphs/feed/storetest"
)

func TestConversations(t *testing.T) {
	storetest.RunConversations(t, func(t *testing.T) storetest.Store { return sqlitetest.Store(t, sqlite.Open) })
}

func TestRepliesFromBeforeThreadsAreLinked(t *testing.T) {
	const first = "migrations/0001_feed.sql"
	store := sqlitetest.Store(t, func(ctx context.Context, db *sqlitedb.DB) (*sqlite.Store, error) {
		require.NoError(t, db.Migrate(ctx, "feed", fstest.MapFS{first: {Data: contract.Must(os.ReadFile(first))(t)}}, "migrations"))
		contract.Must(db.Exec(ctx, `INSERT INTO posts VALUES
			('pst_1', '1', 'usr_1', 'orphan', 'PUBLIC', '[]', '[]', '[]', 'pst_erased', '', '', '', '', FALSE, 1),
			('pst_2', '2', 'usr_1', '', 'PUBLIC', '[]', '[]', '[]', 'pst_1', 'usr_1', '', '', '', TRUE, 2),
			('pst_3', '3', 'usr_1', 'answer', 'PUBLIC', '[]', '[]', '[]', 'pst_2', 'usr_1', '', '', '', FALSE, 1)`))(t)
		return sqlite.Open(ctx, db)
	})

	assert.ElementsMatch(t, []feed.Link{{PostID: "pst_3", ParentID: "pst_2"}, {PostID: "pst_2", ParentID: "pst_1"}},
		contract.Must(store.LinksAbove(t.Context(), []id.ID{"pst_3"}, 9))(t))
}
