// Package redis owns the quotas that a site's processes share.
package redis

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"tidings/internal/fault"
	"tidings/internal/quota"
	"tidings/internal/redisdb"
)

// A key holds the points spent, and expires as its window closes, so only the server's clock counts.
// ARGV: the points, the quota, the window. It returns: granted, the points spent, the time left.
const spendScript = `local spent = tonumber(redis.call('GET', KEYS[1]) or 0)
local granted = spent + ARGV[1] <= tonumber(ARGV[2])
if granted then
  spent = redis.call('INCRBY', KEYS[1], ARGV[1])
  redis.call('PEXPIRE', KEYS[1], ARGV[3], 'NX')
end
local left = redis.call('PTTL', KEYS[1])
return {granted and 1 or 0, spent, left < 0 and tonumber(ARGV[3]) or math.max(left, 1)}`

// Ledger implements quota.Ledger.
type Ledger struct {
	db       *redisdb.DB
	fallback quota.Ledger
}

// New returns a Ledger that spends from the fallback while Redis is down.
func New(db *redisdb.DB, fallback quota.Ledger) *Ledger { return &Ledger{db: db, fallback: fallback} }

// Spend implements quota.Ledger.
func (l *Ledger) Spend(ctx context.Context, account string, policy quota.Policy, points int) (quota.Balance, error) {
	var reply *redis.Cmd
	key := l.db.Key("quota:1:" + account + ":" + policy.Window.String())
	err := l.db.Pipeline(ctx, func(pipe redis.Pipeliner) {
		reply = pipe.Eval(ctx, spendScript, []string{key}, points, policy.Points, policy.Window.Milliseconds())
	})
	if fault.Is(err, fault.Unavailable) {
		return l.fallback.Spend(ctx, account, policy, points)
	}
	if err != nil {
		return quota.Balance{}, err
	}
	n, err := reply.Int64Slice()
	if err != nil {
		return quota.Balance{}, err
	}
	return quota.Balance{Granted: n[0] == 1, Remaining: max(0, policy.Points-int(n[1])), Reset: time.Duration(n[2]) * time.Millisecond}, nil
}
