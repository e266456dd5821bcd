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
	old := events.New(id.NewSource(func() time.Time { return time.Now().Add(-time.Hour) }), events.UserChanged{UserID: "usr_1"})
	require.NoError(t, a.stores.queue.Send(ctx, []events.Message{{Consumer: "search.index", Event: old}}))
	like := events.New(id.NewSource(time.Now), events.LikeChanged{PostID: "pst_1", AuthorID: "usr_1", UserID: "usr_2", Active: true})
	require.NoError(t, a.services.notifications.Consumers()[0].Handle(ctx, like))
	require.NoError(t, a.Close())
	do := func(task control.Task) string {
		return contract.Must(Do(ctx, cfg, options, task, func(control.Progress) {}))(t)
	}

	assert.Contains(t, do(control.Task{QueueStatus: true}), string(event.ID)+`  user.changed  search.index  "search was down"`)
	assert.Regexp(t, `^2 events are waiting.*\n\nWHERE +WAITING +OLDEST\noutbox notifications +1 +\w+\nconsumer search.index +1 +1h\w+\n\nevt_`, do(control.Task{QueueStatus: true}))
	assert.Equal(t, "Queued 1 dead letters again.", do(control.Task{QueueReplay: true}))
	assert.Equal(t, "0 events are waiting. 0 dead letters are listed.", do(control.Task{QueueStatus: true}))
	_, err := Do(ctx, cfg, options, control.Task{QueueReplayOnly: &events.Selection{Event: event.ID}}, func(control.Progress) {})
	require.ErrorContains(t, err, "no dead letter matches")
}
