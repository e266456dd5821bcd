package sqlite_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/backend"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

func TestADeliveryIsSettledOnceAFullDiskHasRoom(t *testing.T) {
	for name, settle := range map[string]func(context.Context, events.Delivery) error{
		"ack":   func(ctx context.Context, d events.Delivery) error { return d.Ack(ctx) },
		"retry": func(ctx context.Context, d events.Delivery) error { return d.Retry(ctx, time.Hour) },
		"bury":  func(ctx context.Context, d events.Delivery) error { return d.Bury(ctx, "a cause") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, afterWrite := t.Context(), func() {}
			db := contract.Must(sqlitedb.Open(ctx, filepath.Join(t.TempDir(), "queue.db"), sqlitedb.Options{
				Observer: func(context.Context, string, string) backend.Ended { return func(error) { afterWrite() } },
			}))(t)
			defer db.Close()
			exec := func(statement string) { contract.Must(db.Exec(ctx, statement))(t) }
			queue := contract.Must(sqlite.OpenQueue(ctx, db, time.Now))(t)
			require.NoError(t, queue.Send(ctx, []events.Message{{Consumer: "any", Event: events.New(id.NewSource(time.Now), events.PostChanged{})}}))
			delivery := contract.Must(queue.Receive(ctx, "any", 1))(t)[0]
			exec("CREATE TABLE ballast (bytes)")
			exec("CREATE TRIGGER updating BEFORE UPDATE ON messages BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END")
			exec("CREATE TRIGGER deleting BEFORE DELETE ON messages BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END")
			exec("PRAGMA max_page_count = 50")
			afterWrite = func() {
				afterWrite = func() {}
				exec("PRAGMA max_page_count = 1000000")
			}

			require.NoError(t, settle(ctx, delivery))

			claimed, _, err := sqlitedb.One(ctx, db, sqlitedb.Single[int], "SELECT count(*) FROM messages WHERE claimed")
			require.NoError(t, err)
			assert.Zero(t, claimed)
		})
	}
}
