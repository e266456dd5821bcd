package app

import (
	"context"
	"fmt"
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
	streams            *ratelimit.Slots
}

func (a *App) newLimits() limits {
	cfg := a.config.RateLimit
	return limits{a, ratelimit.New(cfg.Account, a.Now), ratelimit.New(cfg.Anonymous, a.Now), ratelimit.NewSlots(cfg.Streams)}
}

// caller returns the name under which the caller is counted, and the limiter for their kind.
func (l limits) caller(ctx context.Context) (string, *ratelimit.Limiter) {
	if viewer := auth.From(ctx); !viewer.Anonymous() {
		return string(viewer.UserID + viewer.ClientID), l.accounts // So no app can use up its user's own allowance.
	}
	return ratelimit.Range(auth.OriginFrom(ctx).Address), l.visitors
}

// wait spends one of the caller's allowance and returns 0, or returns how long until there is one.
func (l limits) wait(ctx context.Context) time.Duration { return l.waitFor(ctx, "") }

// allow is wait for a service whose one call does the work of many operations.
func (l limits) allow(ctx context.Context) bool { return l.wait(ctx) == 0 }

// waitFor is wait for an allowance that is kept apart for one purpose.
func (l limits) waitFor(ctx context.Context, purpose string) time.Duration {
	if l.app.config.NoRateLimits {
		return 0
	}
	name, limiter := l.caller(ctx)
	return limiter.Take(purpose + name)
}

// tokenWait is wait for the OAuth endpoints. An app's server calls them for all its users, from one address.
func (l limits) tokenWait(r *http.Request, forUser bool) time.Duration {
	if forUser {
		return l.addressWait(r, l.accounts, "token ")
	}
	return l.addressWait(r, l.visitors, "token ")
}

// formWait is wait for the pages' forms.
func (l limits) formWait(r *http.Request) time.Duration { return l.addressWait(r, l.visitors, "form ") }

func (l limits) addressWait(r *http.Request, limiter *ratelimit.Limiter, purpose string) time.Duration {
	if l.app.config.NoRateLimits {
		return 0
	}
	return limiter.Take(purpose + ratelimit.Subscriber(r.RemoteAddr, r.Header, l.app.config.TrustedProxies))
}

func (l limits) hold(ctx context.Context) error {
	if name, _ := l.caller(ctx); l.app.config.NoRateLimits || l.streams.Take(ctx, name) {
		return nil
	}
	return &gateway.Refusal{
		Status: http.StatusTooManyRequests, Code: string(fault.LimitExceeded),
		Message: fmt.Sprintf("a caller may have at most %d sockets and event streams open: close one first", l.app.config.RateLimit.Streams),
	}
}

func (l limits) permit(ctx context.Context) error {
	if wait := l.wait(ctx); wait > 0 {
		return &gateway.Refusal{Status: http.StatusTooManyRequests, Code: string(fault.RateLimited), Message: tooOften, RetryAfter: wait}
	}
	return nil
}

func (l limits) guard(next http.Handler) http.Handler { return l.guardFor("", next) }

// guardChunks keeps an upload in small chunks from starving the app that sends it.
func (l limits) guardChunks(next http.Handler) http.Handler { return l.guardFor("chunk ", next) }

func (l limits) guardFor(purpose string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wait := l.waitFor(r.Context(), purpose); wait > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
			fault.Respond(w, r, l.app.Log, fault.New(fault.RateLimited, tooOften))
			return
		}
		next.ServeHTTP(w, r)
	})
}
