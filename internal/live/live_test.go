package live_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/bus"
	"tidings/internal/live"
)

func TestRoundsFollowSignalsRestsAndOutages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		signals, start, rounds := bus.NewLocal(), time.Now(), 0
		config := live.Config{Bus: signals, Log: slog.New(slog.DiscardHandler), ReplayAge: time.Minute}
		began := live.Run(t.Context(), config, func(ctx context.Context, s *live.Stream[time.Duration]) error {
			s.Watch("topic")
			err := s.Send(ctx, time.Since(start))
			switch rounds++; rounds {
			case 3:
				s.Rest(5 * time.Second)
				return errors.Join(signals.Signal(ctx, "topic"), signals.Signal(ctx, "topic"))
			case 4:
				return errors.New("a store is down")
			case 5:
				s.WakeWithin(2 * time.Second)
			case 6:
				return live.ErrEnded
			}
			return err
		})

		var seconds []float64
		for at := range began {
			seconds = append(seconds, at.Seconds())
		}

		assert.Equal(t, []float64{0, 0, 30, 35, 36, 38}, seconds)
	})
}
