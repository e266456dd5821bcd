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
	"tidings/subgraphs/feed/sqlite"
)

func TestAFileFromBeforeTakeDownsKeepsItsPosts(t *testing.T) {
	const first = "migrations/0001_feed.sql"
	store := sqlitetest.Store(t, func(ctx context.Context, db *sqlitedb.DB) (*sqlite.Store, error) {
		require.NoError(t, db.Migrate(ctx, "feed", fstest.MapFS{first: {Data: contract.Must(os.ReadFile(first))(t)}}, "migrations"))
		contract.Must(db.Exec(ctx, "INSERT INTO posts VALUES ('pst_1', '1', 'usr_1', 'kept', 'PUBLIC', '[]', '[]', '[]', '', '', '', '', '', FALSE, 1)"))(t)
		return sqlite.Open(ctx, db)
	})

	post := contract.Must(store.Posts(t.Context(), []id.ID{"pst_1"}))(t)[0]
	assert.Equal(t, "kept", post.Text)
	assert.False(t, post.TakenDown)
}
