package backend

import "context"

// Observer is told of each call to a store as it starts, with its caller's context. The operation is
// one of a few words, such as "read". The subject, such as a statement or a collection, is never data.
type Observer func(ctx context.Context, operation, subject string) Ended

// Ended is told how a call ended. A refusal that is part of the store's job, such as that of a
// duplicate key, is no failure.
type Ended func(failure error)

// Start reports a call, unless the Observer is nil.
func (o Observer) Start(ctx context.Context, operation, subject string) Ended {
	if o == nil {
		return func(error) {}
	}
	return o(ctx, operation, subject)
}

// OnStart returns an Observer that has no interest in how calls end.
func OnStart(started func(context.Context)) Observer {
	return func(ctx context.Context, _, _ string) Ended {
		started(ctx)
		return func(error) {}
	}
}
