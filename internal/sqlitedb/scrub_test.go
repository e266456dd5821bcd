package sqlitedb_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/sqlitedb"
)

func TestScrubbingLeavesNoByteOfADeletedRowAndHarmsNoOther(t *testing.T) {
	for _, secure := range []string{"ON", "OFF"} {
		t.Run("secure_delete "+secure, func(t *testing.T) {
			ctx, path := t.Context(), filepath.Join(t.TempDir(), "test.db")
			db := contract.Must(sqlitedb.Open(ctx, path, sqlitedb.Options{}))(t)
			defer db.Close()
			require.NoError(t, db.Migrate(ctx, "notes", migrations(createNotes, "CREATE INDEX notes_by_id ON notes (id)"), "m"))
			contract.Must(db.Exec(ctx, "PRAGMA secure_delete = "+secure))(t)
			random := rand.New(rand.NewPCG(1, 2))
			require.NoError(t, db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
				for i := 0; i < 6000 && err == nil; i++ {
					owner, length := []string{"keep", "keep", "SECRET"}[random.IntN(3)], random.IntN(10)
					if i%100 == 0 {
						length = 3000 // It overflows its page.
					}
					_, err = tx.Exec("INSERT INTO notes VALUES (?, ?, ?)", owner, strings.Repeat(owner, length), fmt.Sprint(random.Uint32(), owner))
				}
				return err
			}))
			contract.Must(db.Exec(ctx, "DELETE FROM notes WHERE owner = 'SECRET'"))(t)
			kept := func() []string {
				return contract.Must(sqlitedb.All(ctx, db, sqlitedb.Single[string], "SELECT id || position FROM notes WHERE owner = 'keep' ORDER BY id"))(t)
			}
			traces := func() int {
				return bytes.Count(append(contract.Must(os.ReadFile(path))(t), contract.Must(os.ReadFile(path+"-wal"))(t)...), []byte("SECRET"))
			}
			before := kept()
			require.NoError(t, db.Truncate(ctx))
			require.NotZero(t, traces(), "SQLite alone leaves some")

			var writer sync.WaitGroup
			writer.Go(func() {
				for i := range 50 {
					_, err := db.Exec(ctx, "INSERT INTO notes VALUES ('late', ?, ?)", strings.Repeat("x", 100*i), i)
					assert.NoError(t, err)
				}
			})
			require.NoError(t, db.Scrub(ctx))
			writer.Wait()

			assert.Zero(t, traces())
			assert.Equal(t, before, kept())
			assert.Equal(t, []string{"ok"}, contract.Must(sqlitedb.All(ctx, db, sqlitedb.Single[string], "PRAGMA integrity_check"))(t))
		})
	}
}
