package transport

import (
	"context"
	"errors"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/execute"
	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
)

const maxSocketOperations = 100

// start runs an operation beside the others of the socket.
func (k *socket) start(connection, admitted context.Context, message wire.Message) {
	request, malformed := decodeRequest(message.Payload)
	if malformed != nil {
		k.close(wire.CloseBadRequest, malformed.Message)
		return
	}
	k.operationsMu.Lock()
	_, duplicate := k.operations[message.ID]
	full := len(k.operations) >= maxSocketOperations
	k.operationsMu.Unlock()
	switch {
	case duplicate:
		k.close(wire.CloseDuplicateID, "Subscriber for "+message.ID+" already exists")
		return
	case full:
		k.end(admitted, message.ID, wire.Errorf(wire.LimitExceeded, "A socket can run at most %d operations at once.", maxSocketOperations))
		return
	}

	ctx, cancel := context.WithCancel(admitted)
	k.operationsMu.Lock()
	k.operations[message.ID] = cancel
	k.operationsMu.Unlock()
	k.workers.Add(1)
	unhook := context.AfterFunc(connection, cancel) // in case Admit's context is not the connection's child
	go k.operate(ctx, message.ID, request, sync.OnceFunc(func() {
		unhook()
		cancel()
		k.workers.Done()
	}))
}

// operate calls done when the operation has ended, which for a subscription may be after it has returned.
func (k *socket) operate(ctx context.Context, id string, r request, done func()) {
	finish := func(err error) {
		defer done()
		if k.release(ctx, id) {
			k.end(ctx, id, err)
		}
	}
	defer func() {
		if cause := recover(); cause != nil {
			k.config.Logger.ErrorContext(ctx, "operation panicked", "panic", cause, "stack", string(debug.Stack()))
			finish(wire.Errorf(wire.Internal, "Internal error."))
		}
	}()
	op, invalid, refusal := k.prepare(ctx, r, http.Header{})
	switch {
	case refusal != nil:
		finish(refusal.errors())
		return
	case invalid != nil:
		finish(invalid)
		return
	case op.Kind() != ast.Subscription:
		k.answering.RLock()
		defer k.answering.RUnlock()
		if k.left {
			done()
			return
		}
	}
	prefix := string(envelope(id, wire.MessageNext)) + `,"payload":`
	emit := func(event execute.Event) error {
		return k.send(prefix, event, "}", func(message []byte) error { return k.write(ctx, message) })
	}
	end := func(err error) {
		// Clients take an error message to be final, and subscribe again only after a close.
		if broken, ok := errors.AsType[wire.Errors](err); ok && errors.Is(err, execute.ErrBroken) && Resumes(op) {
			defer done()
			k.sendAway(ctx, broken)
		} else {
			finish(err)
		}
	}
	if startable, ok := op.(Startable); ok && op.Kind() == ast.Subscription {
		startable.Start(ctx, emit, end)
	} else {
		end(run(ctx, op, emit))
	}
}

// sendAway waits a little, since a subgraph may have heard of a sign-out first. Then the caller's
// admission is about to end, with its own code.
func (k *socket) sendAway(ctx context.Context, broken wire.Errors) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Second):
		k.leave(websocket.StatusTryAgainLater, broken.Error())
	}
}

// stop ends an operation that the client has completed.
func (k *socket) stop(id string) {
	k.operationsMu.Lock()
	defer k.operationsMu.Unlock()
	if cancel := k.operations[id]; cancel != nil {
		cancel()
		delete(k.operations, id)
	}
}

// release frees an id before the client hears that it is free. It reports false
// for a cancelled operation, whose id may already belong to another.
func (k *socket) release(ctx context.Context, id string) bool {
	k.operationsMu.Lock()
	defer k.operationsMu.Unlock()
	if ctx.Err() != nil {
		return false
	}
	delete(k.operations, id)
	return true
}

// end tells the client how an operation ended. Any other error is the socket's own.
func (k *socket) end(ctx context.Context, id string, err error) {
	if shown, ok := errors.AsType[wire.Errors](err); ok {
		_ = k.write(ctx, append(shown.AppendTo(append(envelope(id, wire.MessageError), `,"payload":`...)), '}'))
	} else if err == nil {
		_ = k.write(ctx, append(envelope(id, wire.MessageComplete), '}'))
	}
}

// envelope begins a message, and leaves its object open.
func envelope(id, kind string) []byte {
	return jsontree.AppendString(append(jsontree.AppendString([]byte(`{"id":`), id), `,"type":`...), kind)
}
