package app

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/events"
	"tidings/internal/id"
)

func TestAnOperatorListsAndReplaysDeadLetters(t *testing.T) {
	ctx, cfg := t.Context(), contract.Must(config.Parse("--data", t.TempDir()))(t)
	options := Options{Log: slog.New(slog.DiscardHandler), Now: time.Now}
	a := contract.Must(Open(ctx, cfg, options))(t)
	event := events.New(id.NewSource(time.Now), events.UserChanged{UserID: "usr_1"})
	require.NoError(t, a.stores.queue.Send(ctx, []events.Message{{Consumer: "search.index", Event: event}}))
	require.NoError(t, contract.Must(a.stores.queue.Receive(ctx, "search.index", 1))(t)[0].Bury(ctx, "search was down"))
	require.NoError(t, a.Close())
	do := func(task control.Task) string {
		return contract.Must(Do(ctx, cfg, options, task, func(control.Progress) {}))(t)
	}

	assert.Contains(t, do(control.Task{QueueStatus: true}), string(event.ID)+`  user.changed  search.index  "search was down"`)
	assert.Equal(t, "Queued 1 dead letters again.", do(control.Task{QueueReplay: true}))
	assert.Equal(t, "0 events are waiting. 0 dead letters are listed.", do(control.Task{QueueStatus: true}))
}
