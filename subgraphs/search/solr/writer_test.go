package solr

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func TestPutsThatWaitShareARequestAndItsOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes, outcomes, results := make(chan int), make(chan error), make(chan error)
		w := newWriter(func(_ context.Context, documents []json.RawMessage) error {
			sizes <- len(documents)
			return <-outcomes
		})
		put := func() { results <- w.put(t.Context(), make([]json.RawMessage, 1)) }
		go put()
		assert.Equal(t, 1, <-sizes)
		for range 15 {
			go put()
		}
		synctest.Wait()

		outcomes <- nil
		assert.NoError(t, <-results)
		assert.Equal(t, 15, <-sizes)
		failure := errors.New("the node is down")
		outcomes <- failure
		for range 15 {
			assert.Equal(t, failure, <-results)
		}
	})
}
