package sqlitedb_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
)

func migrations(statements ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i, statement := range statements {
		files[fmt.Sprintf("m/%04d_step.sql", i+1)] = &fstest.MapFile{Data: []byte("-- +goose Up\n" + statement + ";\n")}
	}
	return files
}

const createNotes = "CREATE TABLE notes (owner TEXT, position TEXT, id TEXT)"

func openNotes(t *testing.T) *sqlitedb.DB {
	db := sqlitetest.Open(t)
	require.NoError(t, db.Migrate(t.Context(), "notes", migrations(createNotes), "m"))
	return db
}

func TestAWriteThatFailsOrPanicsLeavesTheRestOfItsGroup(t *testing.T) {
	db, refused := openNotes(t), errors.New("refused")
	var writers sync.WaitGroup
	for i := range 90 {
		writers.Go(func() {
			notified := false
			err := db.Write(t.Context(), func(tx *sqlitedb.Tx) error {
				tx.OnCommit(func() { notified = true })
				if _, err := tx.Exec("INSERT INTO notes (id) VALUES (?)", i%3); err != nil || i%3 == 0 {
					return err
				}
				if i%3 == 1 {
					return refused
				}
				panic("bug")
			})
			assert.Equal(t, i%3 == 0, err == nil)
			assert.Equal(t, i%3 == 1, errors.Is(err, refused))
			assert.Equal(t, i%3 == 0, notified)
		})
	}
	writers.Wait()

	counts, err := sqlitedb.Map[string](t.Context(), db, sqlitedb.Single[int], "SELECT id, count(*) FROM notes GROUP BY id")
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"0": 30}, counts)
}

func TestCommitsAreSynced(t *testing.T) {
	require.NoError(t, openNotes(t).Write(t.Context(), func(tx *sqlitedb.Tx) error {
		const full = 2
		level, _, err := sqlitedb.One(t.Context(), tx, sqlitedb.Single[int], "PRAGMA synchronous")
		assert.Equal(t, full, level)
		return err
	}))
}

func TestAFullDatabaseRefusesWritesAndRecovers(t *testing.T) {
	db := openNotes(t)
	_, err := db.Exec(t.Context(), "PRAGMA max_page_count = 20")
	require.NoError(t, err)

	_, err = db.Exec(t.Context(), "INSERT INTO notes (id) VALUES (zeroblob(1000000))")
	require.ErrorContains(t, err, "full")

	changed, err := db.Exec(t.Context(), "INSERT INTO notes (id) VALUES ('small')")
	require.NoError(t, err)
	assert.EqualValues(t, 1, changed)
}

func TestMigrationsKeepDataAndRefuseALaterFormat(t *testing.T) {
	db := openNotes(t)
	_, err := db.Exec(t.Context(), "INSERT INTO notes (id) VALUES ('kept')")
	require.NoError(t, err)

	require.NoError(t, db.Migrate(t.Context(), "notes", migrations(createNotes, "ALTER TABLE notes ADD mark TEXT DEFAULT '!'"), "m"))
	row, _, err := sqlitedb.One(t.Context(), db, sqlitedb.Single[string], "SELECT id || mark FROM notes")
	require.NoError(t, err)
	assert.Equal(t, "kept!", row)

	assert.ErrorContains(t, db.Migrate(t.Context(), "notes", migrations(createNotes), "m"), "upgrade Tidings")
}

func TestAFolderNameIsNotReadAsAURL(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my data? 100% #1")
	require.NoError(t, os.Mkdir(dir, 0o700))
	db, err := sqlitedb.Open(t.Context(), filepath.Join(dir, "a.db"), sqlitedb.Options{})
	require.NoError(t, err)
	require.NoError(t, db.Close())
	assert.FileExists(t, filepath.Join(dir, "a.db"))
}

func TestListsAnswersEachQueryInOrder(t *testing.T) {
	db := openNotes(t)
	_, err := db.Exec(t.Context(), "INSERT INTO notes VALUES ('a','1','x'), ('a','3','z'), ('a','2','y'), ('b','1','w')")
	require.NoError(t, err)

	lists, err := sqlitedb.Lists(t.Context(), db, "SELECT position, id FROM notes WHERE owner = q.owner", []page.Query{
		{Owner: "b", Limit: 5}, {Owner: "nobody", Limit: 5}, {Owner: "a", Limit: 1}, {Owner: "a", After: "3", Limit: 5},
	})

	require.NoError(t, err)
	assert.Equal(t, [][]page.Entry{
		{{Position: "1", ID: "w"}}, {}, {{Position: "3", ID: "z"}}, {{Position: "2", ID: "y"}, {Position: "1", ID: "x"}},
	}, lists)
}
