package redis_test

import (
	"context"
	"strings"
	"testing"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/bus"
	"tidings/internal/bus/bustest"
	"tidings/internal/bus/redis"
	"tidings/internal/redisdb/redistest"
)

func join(t *testing.T, site redistest.Site) *redis.Bus {
	b := redis.New(site.Connect(t))
	t.Cleanup(func() { require.NoError(t, b.Close()) })
	return b
}

func watch(t *testing.T, b bus.Bus, topic string) bus.Bell {
	bell := bus.NewBell()
	t.Cleanup(b.Watch(bell, topic))
	return bell
}

func await(t *testing.T, bell bus.Bell) {
	t.Helper()
	redistest.Await(t, func() bool { return len(bell) > 0 })
	<-bell
}

func TestBus(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		bustest.Run(t, func(t *testing.T) (bus.Bus, bus.Bus) {
			site := newSite(t)
			return join(t, site), join(t, site)
		})

		t.Run("sites do not hear each other", func(t *testing.T) {
			site := newSite(t)
			stranger, sender, receiver := join(t, newSite(t)), join(t, site), join(t, site)
			theirs, ours := watch(t, receiver, "theirs"), watch(t, receiver, "ours")

			require.NoError(t, stranger.Signal(t.Context(), "theirs"))
			require.NoError(t, sender.Signal(t.Context(), "ours"))

			await(t, ours)
			assert.Empty(t, theirs)
		})

		t.Run("a dropped subscription is made again, and wakes every watcher", func(t *testing.T) {
			site := newSite(t)
			bell := watch(t, join(t, site), "a")

			site.EachNode(t, func(ctx context.Context, node *goredis.Client) error {
				clients, err := node.Do(ctx, "CLIENT", "LIST", "TYPE", "PUBSUB").Text()
				for client := range strings.Lines(clients) {
					if strings.Contains(client, " name="+site.Name+" ") {
						return node.ClientKillByFilter(ctx, "ID", strings.TrimPrefix(strings.Fields(client)[0], "id=")).Err()
					}
				}
				return err
			})

			await(t, bell)
		})
	})
}

func TestASignalInAnOutageWakesItsOwnProcessAtOnceAndOthersLater(t *testing.T) {
	site := redistest.Single(t)
	valved, valve := site.Valved(t)
	sender, receiver := join(t, valved), join(t, site)
	far := watch(t, receiver, "a")
	valve.Shut()
	near := watch(t, sender, "a")

	require.NoError(t, sender.Signal(t.Context(), "a"))
	assert.Len(t, near, 1)
	assert.Empty(t, far)

	valve.Open()
	await(t, far)
}
