package id_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
)

func TestAnIDCarriesItsKindAndTime(t *testing.T) {
	at := time.Date(2026, 3, 1, 12, 0, 0, 5e6, time.UTC)
	post := id.NewSource(func() time.Time { return at }).New(id.Post)

	assert.Regexp(t, `^pst_[0-9A-Z]{26}$`, post)
	assert.Equal(t, id.Post, post.Kind())
	assert.Equal(t, at, post.Time())
	assert.Zero(t, id.ID("nonsense").Time())
}

func TestIDsAscendWhenTheClockStandsStillOrStepsBack(t *testing.T) {
	at := time.Now()
	ids := id.NewSource(func() time.Time { return at })
	last := ids.Key()
	for i := range 1000 {
		if i%100 == 0 {
			at = at.Add(-time.Second)
		}
		next := ids.Key()
		assert.Greater(t, next, last)
		last = next
	}
}

func TestUniqueKeepsOrderAndDropsBlanks(t *testing.T) {
	assert.Equal(t, []id.ID{"b", "a"}, id.Unique([]id.ID{"b", "", "a", "b"}))
}
