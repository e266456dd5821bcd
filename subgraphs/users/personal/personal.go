// Package personal owns the export and the erasure of all that a site holds of one account. It keeps
// the order of things, and asks each owner of data for its part.
package personal

import (
	"context"
	"log/slog"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/vault"
	"tidings/subgraphs/users"
)

// Part writes one owner's files into the viewer's archive.
type Part func(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error

// Step does a bounded amount of work on a closed account, and reports whether more may remain. It
// can be cut short and repeated, and run in two processes at once.
type Step func(ctx context.Context, account id.ID) (more bool, err error)

// Once makes a Step of work that needs only one call.
func Once(work func(context.Context, id.ID) error) Step {
	return func(ctx context.Context, account id.ID) (bool, error) { return false, work(ctx, account) }
}

// Uploads is what this package asks of the media subgraph.
type Uploads interface {
	// Owners returns the accounts that have uploaded the media.
	Owners(ctx context.Context, media []id.ID) ([]id.ID, error)
}

// Deps is what a Service needs.
type Deps struct {
	Store   Store
	Users   *users.Service
	Uploads Uploads
	Parts   []Part

	// Retract tells open streams what is about to go, and Erase removes it.
	Retract, Erase []Step
	// Compact rids the stores of the bytes of whatever has been removed. Its cost grows with the site.
	Compact func(context.Context) error
	// Truncate empties the stores' logs of earlier writes. It is cheap.
	Truncate func(context.Context) error

	BaseURL string // The public URL, with no trailing slash.
	URLKey  vault.Signer
	Now     func() time.Time
	Log     *slog.Logger
}

// Service holds the rules of export and erasure.
type Service struct {
	deps      Deps
	downloads downloads
}

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps: deps} }
