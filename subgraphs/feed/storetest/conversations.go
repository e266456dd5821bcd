package storetest

import (
	"testing"
	"time"

	"tidings/internal/contract"
	"tidings/internal/id"
)

// RunConversations checks the contracts of feed.EditStore, feed.ThreadStore and feed.PollStore.
func RunConversations(t *testing.T, open func(*testing.T) Store) {
	contract.Run(t, func(t *testing.T) site { return site{open(t), id.NewSource(time.Now)} }, contract.Checks[site]{
		"an edit keeps the old version and moves between channels": editLife,
		"racing edits lose no version, and a key makes one":        racingEdits,
		"a thread is walked through deleted and erased posts":      threadWalks,
		"an account votes once, and is counted until it is erased": votes,
	})
}
