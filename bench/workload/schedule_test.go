package workload_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
)

// taking is a server that answers after a while, on synctest's clock.
func taking(d time.Duration) workload.Action {
	return func(context.Context, workload.Arrival) error {
		<-time.After(d)
		return nil
	}
}

func TestArrivalsKeepToTheScheduleWhateverTheAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		schedule := workload.Schedule{Rate: 100, Duration: 10 * time.Second, Seed: 1, InFlight: 2000}
		quick, slow := schedule.Run(t.Context(), taking(time.Millisecond)), schedule.Run(t.Context(), taking(time.Minute))
		require.NoError(t, slow.Err())
		assert.InDelta(t, 1000, quick.Offered, 100)
		assert.Equal(t, quick.Offered, slow.Offered)
		assert.Equal(t, time.Minute, slow.Answers.Percentile(50))

		schedule.InFlight = 10
		capped := schedule.Run(t.Context(), taking(time.Minute))
		assert.Equal(t, []int{10, quick.Offered - 10}, []int{capped.Answered, capped.Dropped})
		assert.ErrorContains(t, capped.Err(), "dropped")
	})
}

func TestRefusalsAndFailuresAreCountedApart(t *testing.T) {
	wrong := errors.New("wrong")
	result := workload.Burst{Requests: 30, Callers: 4}.Run(t.Context(), func(_ context.Context, a workload.Arrival) error {
		return []error{nil, nil, nil, &workload.Refusal{Status: 503}, &workload.Refusal{Status: 429}, wrong}[a.N%6]
	})
	assert.Equal(t, []int{30, 15, 10, 5}, []int{result.Offered, result.Answered, result.Refused, result.Failed})
	assert.ErrorIs(t, result.Err(), wrong)
}

func TestPercentilesAreByNearestRank(t *testing.T) {
	l := workload.Latencies{1, 2, 3, 4}
	assert.Equal(t, []time.Duration{1, 2, 4, 4}, []time.Duration{l.Percentile(0), l.Percentile(50), l.Percentile(99), l.Percentile(100)})
}
