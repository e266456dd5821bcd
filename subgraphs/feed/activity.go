package feed

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
)

// ActivityStore is the part of a Store that feeds are read from.
type ActivityStore interface {
	// Activity merges the posts and reposts of some accounts. Each entry refers to a post.
	Activity(ctx context.Context, accounts []id.ID, span Span) ([]page.Entry, error)
	// LatestReposts returns the last repost of each post by one of the accounts, at or below the
	// position upTo, or at any position if that is empty. Each entry refers to the account.
	LatestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error)
	// MarkPulled records for good that an account's activity is not pushed to timelines.
	MarkPulled(ctx context.Context, account id.ID) error
	// Pulled returns those of the accounts that are so marked.
	Pulled(ctx context.Context, accounts []id.ID) ([]id.ID, error)

	// EraseChanges takes an actor's changes to a post out of the Log, whose head stays as it is.
	EraseChanges(ctx context.Context, actor, post id.ID) error
	// EraseAccount removes the rest: all an account's changes, its idempotency keys and its being pulled.
	EraseAccount(ctx context.Context, account id.ID) error
}

// Span is a stretch of a merged list.
type Span struct {
	After     string // Start past this position; empty for the start.
	Ascending bool   // Lowest position first, instead of highest.
	Limit     int
}
