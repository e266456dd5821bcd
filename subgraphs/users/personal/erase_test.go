package personal

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
)

func TestATurnIsBoundedAndGoesOnPastAStoreThatIsDown(t *testing.T) {
	down, batches := errors.New("down"), turnLength+10
	steps := []Step{
		func(context.Context, id.ID) (bool, error) { return true, down },
		func(context.Context, id.ID) (bool, error) { batches--; return batches > 0, nil },
	}

	more, err := run(t.Context(), steps, "usr_a")
	assert.True(t, more)
	assert.ErrorIs(t, err, down)
	assert.Equal(t, 10, batches)

	more, err = run(t.Context(), steps[1:], "usr_a")
	assert.False(t, more)
	assert.NoError(t, err)
	assert.Zero(t, batches)
}
