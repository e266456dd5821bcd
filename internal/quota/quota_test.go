package quota_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/quota"
	"tidings/internal/quota/quotatest"
)

func TestMemory(t *testing.T) {
	quotatest.Run(t, func(*testing.T) quotatest.Pair {
		ledger := quota.NewMemory(time.Now)
		return quotatest.Pair{ledger, ledger}
	})
}

func TestTheHeadersRoundTimeUp(t *testing.T) {
	header := http.Header{}
	quota.Announce(header, "cost", quota.Policy{Points: 100, Window: time.Minute}, quota.Balance{Remaining: 40, Reset: 1100 * time.Millisecond})
	assert.Equal(t, `"cost";q=100;w=60`, header.Get("RateLimit-Policy"))
	assert.Equal(t, `"cost";r=40;t=2`, header.Get("RateLimit"))
}
