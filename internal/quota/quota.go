// Package quota owns allowances of points that last for a window of time, and the headers that
// tell a caller how theirs stands.
package quota

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// Policy is how many points may be spent in a window. A window opens with the first spending after
// the last one closed.
type Policy struct {
	Points int
	Window time.Duration
}

// Balance is the outcome of trying to spend.
type Balance struct {
	Granted   bool
	Remaining int
	Reset     time.Duration // Until the window closes.
}

// Ledger keeps what each account has spent.
type Ledger interface {
	// Spend takes the points, or none if too few remain; negative points are given back. A policy
	// with another Window starts afresh.
	Spend(ctx context.Context, account string, policy Policy, points int) (Balance, error)
}

// Announce sets the fields of the IETF draft "RateLimit header fields for HTTP".
func Announce(header http.Header, name string, policy Policy, balance Balance) {
	header.Set("RateLimit-Policy", fmt.Sprintf("%q;q=%d;w=%d", name, policy.Points, seconds(policy.Window)))
	header.Set("RateLimit", fmt.Sprintf("%q;r=%d;t=%d", name, balance.Remaining, seconds(balance.Reset)))
}

func seconds(d time.Duration) int64 { return int64((d + time.Second - 1) / time.Second) }
