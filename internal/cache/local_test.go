package cache

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMemoryIsBoundedAndDoubtsOutlastEviction(t *testing.T) {
	l, megabyte := newLocal(), make([]byte, 1<<20)
	l.doubt("doubted")
	for i := range 200 {
		key := strconv.Itoa(i)
		l.fill(key, l.take(key, "stamp"), megabyte)
	}
	l.slots.CleanUp()

	assert.InDelta(t, localBytes>>20, l.slots.EstimatedSize(), 2)
	assert.True(t, l.take("doubted", "stamp").doubted)
}
