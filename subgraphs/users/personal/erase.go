package personal

import (
	"context"
	"errors"
	"time"

	"tidings/internal/id"
)

const (
	// linger is how long streams have to hear of what is about to go.
	linger = 5 * time.Second
	// settling is how long the writes that were under way during the first pass have to land.
	settling = time.Minute
	// A worker has an erasure to itself for a lease. After a failure or a crash, that is also the wait.
	lease           = time.Minute
	compactionLease = 15 * time.Minute
	// restFactor keeps compaction to a twentieth of a worker's time. Accounts that wait share the next.
	restFactor = 19

	poll     = time.Second
	dueBatch = 1000
	// turnLength is how many batches one account gets before the others have a turn.
	turnLength = 100
)

// Run carries erasures through their stages until ctx ends.
func (s *Service) Run(ctx context.Context) {
	w := worker{Service: s}
	for ctx.Err() == nil {
		if err := w.round(ctx); err != nil && ctx.Err() == nil {
			s.deps.Log.WarnContext(ctx, "the erasure of an account will be tried again", "error", err)
		}
		select {
		case <-time.After(poll):
		case <-ctx.Done():
		}
	}
}

type worker struct {
	*Service
	rested time.Time // When it may next compact.
}

func (w *worker) round(ctx context.Context) error {
	due, failures := w.deps.Store.Due(ctx, w.deps.Now(), dueBatch)
	var erased []Erasure
	for _, e := range due {
		if e.Stage == Compacting {
			erased = append(erased, e)
		} else {
			failures = errors.Join(failures, w.turn(ctx, e))
		}
	}
	return errors.Join(failures, w.compact(ctx, erased))
}

// claim reports whether this worker has got the erasure.
func (w *worker) claim(ctx context.Context, e *Erasure, lease time.Duration) (bool, error) {
	e.Due = w.deps.Now().Add(lease)
	claimed, err := w.deps.Store.Save(ctx, *e)
	e.Version++
	return claimed, err
}

// turn works at an erasure's stage, and moves it on if that is done. A Request in the meantime makes
// the last write fail, and so has the stage repeated.
func (w *worker) turn(ctx context.Context, e Erasure) error {
	if claimed, err := w.claim(ctx, &e, lease); !claimed {
		return err
	}
	if closed, err := w.closed(ctx, []id.ID{e.Account}); err != nil {
		return err
	} else if len(closed) == 0 { // The accounts have been restored from a backup.
		return w.deps.Store.Finish(ctx, e)
	}
	steps := w.deps.Erase
	if e.Stage == Retracting {
		steps = w.deps.Retract
	}
	more, err := run(ctx, steps, e.Account)
	switch now := w.deps.Now(); {
	case err != nil:
		return err
	case more:
		e.Due = now
	case e.Stage == Retracting:
		e.Stage, e.Due = Erasing, now.Add(linger)
	case e.Stage == Erasing:
		e.Stage, e.Due = Rechecking, now.Add(settling)
	default:
		if err := w.deps.Store.Bury(ctx, Tombstone(e.Account)); err != nil {
			return err
		}
		if err := w.deps.Users.Forget(ctx, e.Account); err != nil {
			return err
		}
		if e.Stage, e.Due = Compacting, now; w.rested.After(now) {
			e.Due = w.rested
		}
	}
	_, err = w.deps.Store.Save(ctx, e)
	return err
}

// run does a turn's worth of the steps, from the first. One store's outage does not hold up the others.
func run(ctx context.Context, steps []Step, account id.ID) (more bool, failures error) {
	left := turnLength
	for _, step := range steps {
		for {
			more, err := step(ctx, account)
			if failures = errors.Join(failures, err); err != nil || !more {
				break
			}
			if left--; left == 0 {
				return true, failures
			}
		}
	}
	return false, failures
}

// compact ends erasures, with one compaction for them all.
func (w *worker) compact(ctx context.Context, erased []Erasure) error {
	var held []Erasure
	for _, e := range erased {
		if claimed, err := w.claim(ctx, &e, compactionLease); err != nil {
			return err
		} else if claimed {
			held = append(held, e)
		}
	}
	if len(held) == 0 {
		return nil
	}
	began := time.Now()
	if err := w.deps.Compact(ctx); err != nil {
		return err
	}
	w.rested = w.deps.Now().Add(restFactor * time.Since(began))
	for _, e := range held {
		if err := w.deps.Store.Finish(ctx, e); err != nil {
			return err
		}
	}
	return w.deps.Truncate(ctx)
}
