package events

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const listedDeadLetters = 100

// Backlog counts the work that events still owe: 0 means that every consumer has caught up,
// provided that nothing else is writing.
func Backlog(ctx context.Context, queue Queue, outboxes map[string]Outbox) (int, error) {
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

// Status describes, for an operator, what waits in each outbox, for each consumer and in any other
// places, and then the first dead letters.
func Status(ctx context.Context, now time.Time, queue Queue, outboxes map[string]Outbox, others ...Load) (string, error) {
	loads, err := allLoads(ctx, queue, outboxes)
	if err != nil {
		return "", err
	}
	dead, err := queue.DeadLetters(ctx, listedDeadLetters)
	if err != nil {
		return "", err
	}
	backlog := 0
	for _, load := range loads {
		backlog += load.Depth
	}
	parts := []string{fmt.Sprintf("%d events are waiting. %d dead letters are listed.", backlog, len(dead))}
	if loads = append(loads, others...); len(loads) > 0 {
		parts = append(parts, table(now, loads))
	}
	for _, letter := range dead {
		parts = append(parts, fmt.Sprintf("%s  %s  %s  %q", letter.Event.ID, letter.Event.Type, letter.Consumer, letter.Cause))
	}
	return strings.TrimSpace(strings.Join(parts, "\n")), nil
}

// OutboxLoad returns what waits in an outbox, under a name.
func OutboxLoad(ctx context.Context, name string, outbox Outbox) (Load, error) {
	depth, err := outbox.Depth(ctx)
	if err != nil || depth == 0 {
		return Load{Name: name}, err
	}
	oldest, err := outbox.Oldest(ctx)
	return Load{Name: name, Depth: depth, Oldest: oldest.Time()}, err
}

func allLoads(ctx context.Context, queue Queue, outboxes map[string]Outbox) ([]Load, error) {
	var loads []Load
	for _, store := range slices.Sorted(maps.Keys(outboxes)) {
		load, err := OutboxLoad(ctx, "outbox "+store, outboxes[store])
		if err != nil {
			return nil, err
		}
		if load.Depth > 0 {
			loads = append(loads, load)
		}
	}
	queued, err := queue.Loads(ctx)
	for _, load := range queued {
		load.Name = "consumer " + load.Name
		loads = append(loads, load)
	}
	return loads, err
}

func table(now time.Time, loads []Load) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, "\nWHERE\tWAITING\tOLDEST")
	for _, load := range loads {
		age := "-"
		if !load.Oldest.IsZero() {
			age = max(now.Sub(load.Oldest), 0).Truncate(time.Second).String()
		}
		_, _ = fmt.Fprintf(w, "%s\t%d\t%s\n", load.Name, load.Depth, age)
	}
	_ = w.Flush() // A Builder never fails.
	return text.String()
}
