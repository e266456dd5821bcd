package batch_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"tidings/internal/batch"
)

func TestCallersThatArriveDuringAWriteShareTheNextAndItsOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var written [][]int
		release := make(chan struct{})
		writer := batch.New(func(ctx context.Context, items []int) error {
			<-release
			if written = append(written, items); len(items) > 1 {
				panic("bug")
			}
			return ctx.Err()
		})
		leaving, leave := context.WithCancel(t.Context())
		go func() { assert.ErrorIs(t, writer.Add(leaving, 1), context.Canceled) }()
		for item := range 3 {
			synctest.Wait()
			go func() { assert.ErrorContains(t, writer.Add(t.Context(), item+2), "bug") }()
		}
		leave()
		synctest.Wait()
		close(release)
		synctest.Wait()

		assert.NoError(t, writer.Add(t.Context(), 5))
		assert.Equal(t, [][]int{{1}, {2, 3, 4}, {5}}, written)
	})
}
