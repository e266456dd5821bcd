package app

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"time"

	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/ratelimit"
)

const tooOften = "too many requests: wait a moment, and sign in for a higher limit if you have not"

// limits is the rate limits of admitted callers.
type limits struct {
	app                *App
	accounts, visitors *ratelimit.Limiter
}

func (a *App) limits() limits {
	return limits{a, ratelimit.New(a.config.RateLimit.Account, a.Now), ratelimit.New(a.config.RateLimit.Anonymous, a.Now)}
}

// wait spends one of the caller's allowance and returns 0, or returns how long until there is one.
func (l limits) wait(ctx context.Context) time.Duration {
	if l.app.config.NoRateLimits {
		return 0
	}
	if viewer := auth.From(ctx); viewer.SignedIn() {
		return l.accounts.Take(string(viewer.UserID))
	}
	caller, _ := ctx.Value(callerKey{}).(gateway.Caller)
	return l.visitors.Take(ratelimit.Subscriber(caller.RemoteAddr, caller.Header, l.app.config.TrustedProxies))
}

func (l limits) permit(ctx context.Context) error {
	if wait := l.wait(ctx); wait > 0 {
		return &gateway.Refusal{Status: http.StatusTooManyRequests, Code: string(fault.RateLimited), Message: tooOften, RetryAfter: wait}
	}
	return nil
}

func (l limits) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wait := l.wait(r.Context()); wait > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
			fault.Respond(w, r, l.app.Log, fault.New(fault.RateLimited, tooOften))
			return
		}
		next.ServeHTTP(w, r)
	})
}
