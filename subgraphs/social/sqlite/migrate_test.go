package sqlite_test

import (
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social/sqlite"
)

func TestAFileFromBeforeMutesKeepsItsGraph(t *testing.T) {
	ctx, db, old := t.Context(), sqlitetest.Open(t), fstest.MapFS{}
	for _, name := range []string{"migrations/0001_social.sql", "migrations/0002_erasure.sql"} {
		old[name] = &fstest.MapFile{Data: contract.Must(os.ReadFile(name))(t)}
	}
	require.NoError(t, db.Migrate(ctx, "social", old, "migrations"))
	contract.Must(db.Exec(ctx, "INSERT INTO follows VALUES ('a', 'b', '1')"))(t)
	contract.Must(db.Exec(ctx, "INSERT INTO blocks VALUES ('a', 'c', '2')"))(t)

	store := contract.Must(sqlite.Open(ctx, db))(t)

	assert.Equal(t, map[id.ID]relation.Relation{"b": {Following: true}, "c": {Blocking: true}},
		contract.Must(store.Relations(ctx, "a", []id.ID{"b", "c"}, time.Now()))(t))
	interests := contract.Must(store.Interests(ctx, "a", time.Now()))(t)
	assert.Equal(t, []id.ID{"b"}, interests.Followees)
	assert.EqualValues(t, 2, interests.Version)
}
