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
}

// On returns the Handler of the events whose payload is a P. An error has the event retried.
func On[P Payload](handle func(ctx context.Context, event Event, payload P) error) Handler {
	var zero P
	return Handler{zero.eventType(), func(ctx context.Context, event Event) error {
		payload, err := decode[P](event)
		if err != nil {
			return err
		}
		return handle(ctx, event, payload)
	}}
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
		handlers[i] = Handler{first.eventType, func(ctx context.Context, event Event) error {
			return errors.Join(first.handle(ctx, event), step(ctx, event))
		}}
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

func (c Consumer) handler(event Event) (Handler, bool) {
	for _, handler := range c.Handlers {
		if handler.eventType == event.Type {
			return handler, true
		}
	}
	return Handler{}, false
}
