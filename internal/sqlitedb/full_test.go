package sqlitedb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/fault"
)

func TestAFullDiskIsAnOutageAndABadStatementIsNot(t *testing.T) {
	db := openNotes(t)
	_, err := db.Exec(t.Context(), "PRAGMA max_page_count = 20")
	require.NoError(t, err)

	// SQLite gives up the whole transaction for the first, and only the statement for the second.
	for _, rows := range []string{"(zeroblob(1000000))", "('small'), (zeroblob(1000000))"} {
		_, err = db.Exec(t.Context(), "INSERT INTO notes (id) VALUES "+rows)
		assert.Equal(t, fault.Unavailable, fault.Public(err).Code, err)
		assert.Contains(t, fault.Public(err).Message, "disk is full")
	}
	_, err = db.Exec(t.Context(), "INSERT INTO nowhere VALUES (1)")
	assert.True(t, fault.Is(err, fault.Internal), err)
}
