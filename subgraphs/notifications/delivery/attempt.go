package delivery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"runtime/debug"
	"time"

	"tidings/internal/events"
	"tidings/internal/text"
)

const (
	// A worker has a delivery to itself for a lease. After a crash, that is also the wait.
	lease = 2 * time.Minute
	// An attempt ends well within its lease, whatever the settings.
	attemptLimit = lease - 30*time.Second

	firstDelay, longestDelay = 10 * time.Second, time.Hour
	maxReason                = 100
)

// Sender makes one attempt, through a client from NewClient and with the context that it is given.
// An error has it tried again.
type Sender func(ctx context.Context, d Delivery, to Endpoint) (Outcome, error)

// Outcome is what came of an attempt. Pending has it tried again.
type Outcome struct {
	State  State
	Reason string
	Gone   bool // The endpoint will never work again.
	// Until, if set, is when to look again at a pending delivery that has not been tried.
	Until time.Time
}

// Withdraw returns the Outcome of a delivery that must not be sent after all.
func Withdraw(reason string) Outcome { return Outcome{State: Withdrawn, Reason: reason} }

func (s *Service) attempt(ctx context.Context, send Sender, d Delivery) error {
	if !s.deps.Now().Before(d.ExpiresAt) {
		d.State = Expired
		saved, err := s.deps.Store.Save(ctx, d)
		if saved {
			s.report(d)
		}
		return err
	}
	d.Attempts++ // Now, so that one which a crash cuts short is counted.
	d.Due = s.deps.Now().Add(lease)
	if claimed, err := s.deps.Store.Save(ctx, d); !claimed {
		return err
	}
	d.Version++

	var answer reply
	outcome, err := s.try(context.WithValue(ctx, replyKey{}, &answer), send, d)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err // The URL is a credential.
		}
		s.deps.Log.WarnContext(ctx, "a delivery has failed", "delivery", d.ID, "channel", d.Channel, "attempt", d.Attempts, "error", err)
		outcome = failure(err)
	}
	if d.State, d.Reason = outcome.State, text.Label(outcome.Reason, maxReason); d.State == Withdrawn || d.State == Acknowledged || !outcome.Until.IsZero() {
		d.Attempts-- // Nothing was sent.
	} else {
		d.StatusCode = answer.status
	}
	now := s.deps.Now()
	wait := max(events.Retries{First: firstDelay, Most: longestDelay}.Delay(max(d.Attempts, 1)), retryAfter(answer.retryAfter, now))
	if d.Due = cmp.Or(outcome.Until, now.Add(wait)); d.State == Pending && !d.Due.Before(d.ExpiresAt) {
		d.State = Expired
	}
	if d.State != Pending || outcome.Until.IsZero() { // One that is only put off has no result yet.
		s.report(d)
	}
	_, err = s.deps.Store.Save(ctx, d) // It loses to an acknowledgement that came meanwhile.
	return err
}

func (s *Service) report(d Delivery) {
	if s.deps.OnResult != nil {
		s.deps.OnResult(d.Channel, d.State)
	}
}

func (s *Service) try(ctx context.Context, send Sender, d Delivery) (outcome Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, attemptLimit)
	defer cancel()
	to, err := s.deps.Store.Endpoint(ctx, d.Endpoint)
	if to == nil || to.HolderID != d.HolderID {
		return Withdraw("its endpoint has been removed"), err
	}
	if outcome, err = send(ctx, d, *to); outcome.Gone && err == nil {
		err = s.deps.Store.RemoveEndpoint(ctx, *to)
	}
	return outcome, err
}

// failure describes an error in words that tell a user nothing of the site's network.
func failure(err error) Outcome {
	if errors.Is(err, errNotPublic) {
		return Outcome{State: Failed, Reason: errNotPublic.Error()}
	}
	var reason string
	if late, ok := errors.AsType[net.Error](err); ok && late.Timeout() {
		reason = "it timed out"
	}
	return Outcome{State: Pending, Reason: cmp.Or(reason, "it could not be sent")}
}
