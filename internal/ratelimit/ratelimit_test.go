package ratelimit_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/ratelimit"
)

func TestEachCallerHasAnAllowanceThatRefills(t *testing.T) {
	now := time.Now()
	limiter := ratelimit.New(2, func() time.Time { return now })
	assert.Zero(t, limiter.Take("a"))
	assert.Zero(t, limiter.Take("a"))

	wait := limiter.Take("a")

	assert.Equal(t, 30*time.Second, wait)
	assert.Zero(t, limiter.Take("b"))
	now = now.Add(wait)
	assert.Zero(t, limiter.Take("a"))
}
