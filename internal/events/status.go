package events

import (
	"context"
	"fmt"
	"strings"
)

const listedDeadLetters = 100

// Backlog counts the work that events still owe: 0 means that every consumer has caught up,
// provided that nothing else is writing.
func Backlog(ctx context.Context, queue Queue, outboxes ...Outbox) (int, error) {
	// Work moves from outbox to queue, and a handler may put more in an outbox, so one pass can
	// miss it. A chain of such events would have to move on between every two looks to escape three.
	backlog := 0
	for pass := 0; pass < 3 && backlog == 0; pass++ {
		for _, outbox := range outboxes {
			unsent, err := outbox.Depth(ctx)
			if err != nil {
				return 0, err
			}
			backlog += unsent
		}
		depth, err := queue.Depth(ctx)
		if err != nil {
			return 0, err
		}
		backlog += depth
	}
	return backlog, nil
}

// Status describes the backlog and the first dead letters, for an operator.
func Status(ctx context.Context, queue Queue, outboxes ...Outbox) (string, error) {
	backlog, err := Backlog(ctx, queue, outboxes...)
	if err != nil {
		return "", err
	}
	dead, err := queue.DeadLetters(ctx, listedDeadLetters)
	if err != nil {
		return "", err
	}
	lines := []string{fmt.Sprintf("%d events are waiting. %d dead letters are listed.", backlog, len(dead))}
	for _, letter := range dead {
		lines = append(lines, fmt.Sprintf("%s  %s  %s  %q", letter.Event.ID, letter.Event.Type, letter.Consumer, letter.Cause))
	}
	return strings.Join(lines, "\n"), nil
}
