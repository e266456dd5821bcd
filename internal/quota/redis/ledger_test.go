package redis_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/quota"
	"tidings/internal/quota/quotatest"
	"tidings/internal/quota/redis"
	"tidings/internal/redisdb/redistest"
)

func TestLedger(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		quotatest.Run(t, func(t *testing.T) quotatest.Pair {
			site := newSite(t)
			return quotatest.Pair{redis.New(site.Connect(t), quota.NewMemory(time.Now)), redis.New(site.Connect(t), quota.NewMemory(time.Now))}
		})
	})
}

func TestInAnOutageAProcessKeepsTheQuotaAlone(t *testing.T) {
	site, valve := redistest.Single(t).Valved(t)
	db := site.Connect(t)
	ledger := redis.New(db, quota.NewMemory(time.Now))
	spend := func(points int) quota.Balance {
		return contract.Must(ledger.Spend(t.Context(), "a", quota.Policy{Points: 10, Window: time.Hour}, points))(t)
	}
	assert.Equal(t, 7, spend(3).Remaining)

	valve.Shut()
	assert.True(t, spend(10).Granted)
	assert.False(t, spend(1).Granted)

	valve.Open()
	redistest.Await(t, func() bool { return db.Ping(t.Context()) == nil })
	assert.Equal(t, 6, spend(1).Remaining)
}
