package moderation

import (
	"context"
	"errors"
	"time"

	"tidings/internal/id"
	"tidings/internal/idempotency"
)

// ErrTooMany is the refusal of Store.AddReport.
var ErrTooMany = errors.New("the reporter's allowance is spent")

// Store keeps reports, invitations and the audit log. A write that takes an Entry commits it too if
// it changes something, and reports whether it did. Lists run from the highest ID down, starting
// below the one given, or from the top if that is empty. A write that takes a key commits that
// too, or gives an idempotency.RepeatError.
type Store interface {
	// Keyed returns the report or invitation that an account's key stands for, or the empty ID.
	Keyed(ctx context.Context, account id.ID, key idempotency.Key) (id.ID, error)

	// AddReport adds a report and returns its ID, unless its reporter has an open one on the same
	// account and post: then it returns that one's.
	AddReport(ctx context.Context, report Report, key idempotency.Key, allowance Allowance) (id.ID, error)
	// CloseReport gives an open report another status.
	CloseReport(ctx context.Context, report id.ID, status Status, entry Entry) (bool, error)
	// Report returns a report, or nil if there is none.
	Report(ctx context.Context, report id.ID) (*Report, error)
	Reports(ctx context.Context, status Status, below id.ID, limit int) ([]Report, error)
	// ReportsBy returns all that an account has made, lowest ID first.
	ReportsBy(ctx context.Context, reporter id.ID) ([]Report, error)

	AddInvitation(ctx context.Context, invitation Invitation, key idempotency.Key, entry Entry) error
	RevokeInvitation(ctx context.Context, invitation id.ID, entry Entry) (bool, error)
	// Spend counts a use of the invitation that has the hash. It returns nil if there is none, or
	// that is revoked, expired or used up.
	Spend(ctx context.Context, hash string, now time.Time) (*Invitation, error)
	// Refund takes back a use that Spend has counted.
	Refund(ctx context.Context, invitation id.ID) error
	// Invitation returns an invitation, or nil if there is none.
	Invitation(ctx context.Context, invitation id.ID) (*Invitation, error)
	Invitations(ctx context.Context, below id.ID, limit int) ([]Invitation, error)

	// Append adds to the audit log. Nothing changes or removes an entry.
	Append(ctx context.Context, entry Entry) error
	Entries(ctx context.Context, below id.ID, limit int) ([]Entry, error)

	// Erase removes the reports by and about an account, the invitations that it made, and its keys.
	Erase(ctx context.Context, user id.ID) error
}

// Allowance is how many reports with an ID above Since one account may have.
type Allowance struct {
	Since id.ID
	Most  int
}
