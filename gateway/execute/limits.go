package execute

import "tidings/gateway/internal/wire"

const (
	// maxResponseBytes bounds both what a run holds and what it writes, since repeated
	// entities and overlapping fragments multiply one large value.
	maxResponseBytes = 64 << 20
	// maxCopied bounds the values copied for repeated entities. A query that goes
	// round a cycle of lists grows without its subgraphs doing any more work.
	maxCopied = 1_000_000
	// maxFetchesAtOnce is how many fetches a subgraph may have in hand before a deferred
	// one waits. The size of an answer is not known until it has been made.
	maxFetchesAtOnce = 4
)

// exceeded returns the limit that the run has passed, after which it merges and fetches no more.
func (r *run) exceeded() wire.Errors {
	switch {
	case r.held > maxResponseBytes:
		return tooLarge()
	case r.copied > maxCopied:
		return wire.Errorf(wire.LimitExceeded, "The response repeats more than %d values.", maxCopied)
	default:
		return nil
	}
}

func tooLarge() wire.Errors {
	return wire.Errorf(wire.LimitExceeded, "The response is larger than %d MB.", maxResponseBytes>>20)
}
