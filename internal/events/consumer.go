package events

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
)

// Consumer is a named set of handlers with a queue of its own, so that a slow or failing one holds
// up no other.
type Consumer struct {
	Name        string // Stored with its messages: renaming it needs a migration.
	Concurrency int
	Handlers    []Handler
	// Draining is set on one that has been switched off. It is sent nothing new, and handles what it has.
	Draining bool
}

// Handler reacts to one type of event.
type Handler struct {
	eventType string
	handle    func(context.Context, Event) error
	wants     func(Event) bool
}

// On returns the Handler of the events whose payload is a P. An error has the event retried.
func On[P Payload](handle func(ctx context.Context, event Event, payload P) error) Handler {
	var zero P
	return Handler{eventType: zero.eventType(), wants: func(Event) bool { return true }, handle: func(ctx context.Context, event Event) error {
		payload, err := decode[P](event)
		if err != nil {
			return err
		}
		return handle(ctx, event, payload)
	}}
}

// OnlyIf is On for a handler that has nothing to do unless a test passes. Other events are not even
// queued for it, which saves their writes. The test may look at the event alone.
func OnlyIf[P Payload](test func(Event, P) bool, handle func(ctx context.Context, event Event, payload P) error) Handler {
	handler := On(func(ctx context.Context, event Event, payload P) error {
		if !test(event, payload) {
			return nil
		}
		return handle(ctx, event, payload)
	})
	handler.wants = func(event Event) bool {
		payload, err := decode[P](event)
		return err != nil || test(event, payload)
	}
	return handler
}

// OnChange is On for a handler that has nothing to do about an entity's first version.
func OnChange[P Payload](handle func(ctx context.Context, event Event, payload P) error) Handler {
	return OnlyIf(func(event Event, _ P) bool { return event.Version != 1 }, handle)
}

// Handle runs the consumer's handler for the event.
func (c Consumer) Handle(ctx context.Context, event Event) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	handler, ok := c.handler(event)
	if !ok {
		return fmt.Errorf("no handler for %s events", event.Type)
	}
	return handler.handle(ctx, event)
}

// Then returns the consumer with a step that follows each of its handlers, even one that fails.
func (c Consumer) Then(step func(context.Context, Event) error) Consumer {
	handlers := make([]Handler, len(c.Handlers))
	for i, first := range c.Handlers {
		handlers[i] = first
		handlers[i].handle = func(ctx context.Context, event Event) error {
			return errors.Join(first.handle(ctx, event), step(ctx, event))
		}
	}
	c.Handlers = handlers
	return c
}

// After returns the consumer with other handlers that run ahead of its own, for the events that both
// take. If one of those fails, its own does not run.
func (c Consumer) After(others ...Handler) Consumer {
	c.Handlers = slices.Clone(c.Handlers)
	for _, first := range others {
		for i, own := range c.Handlers {
			if own.eventType == first.eventType {
				c.Handlers[i].wants = func(event Event) bool { return first.wants(event) || own.wants(event) }
				c.Handlers[i].handle = func(ctx context.Context, event Event) error {
					if err := first.handle(ctx, event); err != nil {
						return err
					}
					return own.handle(ctx, event)
				}
			}
		}
	}
	return c
}

func (c Consumer) wants(event Event) bool {
	handler, ok := c.handler(event)
	return ok && !c.Draining && handler.wants(event)
}

func (c Consumer) handler(event Event) (Handler, bool) {
	for _, handler := range c.Handlers {
		if handler.eventType == event.Type {
			return handler, true
		}
	}
	return Handler{}, false
}
