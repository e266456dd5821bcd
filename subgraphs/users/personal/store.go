package personal

import (
	"context"
	"time"

	"tidings/internal/id"
)

// Stage is how far an erasure has got. It is stored.
type Stage int

// The stages, in order.
const (
	Retracting Stage = iota
	Erasing
	Rechecking // Erasing again, for what was being written the first time.
	Compacting
)

// Erasure is the work that a closed account is still owed.
type Erasure struct {
	Account id.ID
	Stage   Stage
	Due     time.Time // To the millisecond. While a worker is at it, this is when another may take over.
	Version int64
}

// Store keeps the erasures that are under way.
type Store interface {
	// Request starts an account's erasure. One that has reached Rechecking returns to that stage at a
	// new version, and keeps its time.
	Request(ctx context.Context, account id.ID, due time.Time) error
	// Due returns the erasures whose time has come, earliest first.
	Due(ctx context.Context, now time.Time, limit int) ([]Erasure, error)
	// Save replaces an erasure that is still at the version given, raises that by one, and reports whether it did.
	Save(ctx context.Context, erasure Erasure) (bool, error)
	// Finish removes an erasure that is still at the version given.
	Finish(ctx context.Context, erasure Erasure) error

	// Bury keeps a Tombstone for good, and Buried reports whether it has.
	Bury(ctx context.Context, tombstone string) error
	Buried(ctx context.Context, tombstone string) (bool, error)
}
