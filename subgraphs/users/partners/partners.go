// Package partners owns the programs that call a site, as themselves or for its users: their
// credentials, the operations that they may run, their quotas and their usage.
package partners

import (
	"log/slog"
	"time"

	"tidings/internal/bus"
	"tidings/internal/id"
	"tidings/internal/quota"
)

// Partner is an OAuth client.
type Partner struct {
	ID   id.ID // Its client_id.
	Name string
	// FirstParty marks one of the site's own apps. Every caller but another partner may run its operations.
	FirstParty bool
	Scopes     []string
	Quota      quota.Policy
	App        App
	// Secrets are the current one, and then any that it replaced. A revoked partner has none.
	Secrets []Secret
	// Version rises with each change to the partner or to its documents.
	Version int64
}

// Revoked reports whether the partner has been shut out for good.
func (p Partner) Revoked() bool { return len(p.Secrets) == 0 }

// Secret is what is kept of a client secret.
type Secret struct {
	ID        id.ID     `json:"id"`
	Hash      string    `json:"hash"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"` // To the millisecond. The current secret has none.
}

// Deps is what a Service needs.
type Deps struct {
	Store  Store
	Usage  UsageStore
	Ledger quota.Ledger
	Bus    bus.Bus
	IDs    *id.Source
	Now    func() time.Time
	Log    *slog.Logger
}

// Service holds the rules of partners.
type Service struct {
	deps     Deps
	catalogs catalogs
	meter    *meter
}

// New returns a Service.
func New(deps Deps) *Service {
	return &Service{deps: deps, catalogs: newCatalogs(deps.Store), meter: newMeter(deps.IDs.Key())}
}
