package partners

import (
	"context"
	"errors"

	"tidings/internal/id"
)

// ErrNameTaken is the refusal of Store.CreatePartner.
var ErrNameTaken = errors.New("name taken")

// Store keeps partners and their documents.
type Store interface {
	// CreatePartner adds a partner, unless its name is taken.
	CreatePartner(ctx context.Context, partner Partner) error
	// ChangePartner applies all of the change or none, and reports which. It applies none if the
	// version of the partner, or of a peer, is no longer the one given. Otherwise it raises each by one.
	ChangePartner(ctx context.Context, change Change) (bool, error)

	// Partner returns a partner, or nil if there is none.
	Partner(ctx context.Context, partner id.ID) (*Partner, error)
	// Partners returns all of them, by name.
	Partners(ctx context.Context) ([]Partner, error)
	// FirstParty returns the version of each first-party partner that is not revoked.
	FirstParty(ctx context.Context) (map[id.ID]int64, error)
	// Documents returns all that a partner has published, by ID.
	Documents(ctx context.Context, partner id.ID) ([]Document, error)
}

// Document is the text of one approved operation.
type Document struct {
	ID   string
	Name string // The operation's, if it has one.
	Text string
}

// Change is one write to a partner.
type Change struct {
	// Partner has the new scopes, quota, app and secrets.
	Partner Partner
	// Peers are other partners whose documents the change depends on.
	Peers []Partner
	// Remove has the IDs of documents to take away, before those of Add are added.
	Remove []string
	Add    []Document
}

// UsageStore keeps what partners have used. Days are in UTC, as 2006-01-02.
type UsageStore interface {
	// SaveUsage records one writer's running totals. A figure never falls, so saving twice does no harm.
	SaveUsage(ctx context.Context, writer string, usage []Usage) error
	// Usage returns the sums over all writers from a day on, by day, partner and operation.
	Usage(ctx context.Context, since string) ([]Usage, error)
	// DeleteUsage removes the days before the one given.
	DeleteUsage(ctx context.Context, before string) error
}

// Usage is what one partner did with one operation in a day.
type Usage struct {
	Day       string
	Partner   id.ID
	Operation string
	Requests  int64 // With those that were refused.
	Cost      int64
	Refused   int64
}
