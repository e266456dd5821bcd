package redisdb

import (
	"context"
	"time"
)

// CatchUp returns once this process has heard all that was published before the call. Callers that
// wait together share a ping. If Redis is slow or away it does not fail: Epoch is then empty until
// all that has been heard. The only error is ctx's.
func (db *DB) CatchUp(ctx context.Context) error {
	l := db.link.Load()
	if l == nil {
		return nil
	}
	now := int64(time.Since(l.began))
	if l.answering() {
		ended := db.observer.Start(ctx, "ping", "")
		l.await(ctx, now)
		ended(nil)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for owed := l.owed.Load(); owed < now && !l.owed.CompareAndSwap(owed, now); {
		owed = l.owed.Load()
	}
	return nil
}

// await asks for a ping, and waits for an answer to one that was sent after a moment.
func (l *link) await(ctx context.Context, moment int64) {
	select {
	case l.hurry <- struct{}{}:
	default:
	}
	patience := time.After(trustFor)
	for pong := *l.pong.Load(); l.heard.Load() < moment; pong = *l.pong.Load() {
		select {
		case <-pong:
		case <-patience:
			return
		case <-l.ended:
			return
		case <-ctx.Done():
			return
		}
	}
}
