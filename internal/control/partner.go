package control

import "time"

// Partner is work on the partner with a name. Exactly one other field is set.
type Partner struct {
	Name string `json:"name"` // List and Usage take none to mean all.

	Create   *Create        `json:"create,omitempty"`
	Update   *Terms         `json:"update,omitempty"`
	Publish  *Publish       `json:"publish,omitempty"`
	Withdraw []string       `json:"withdraw,omitempty"` // Documents' ids.
	Rotate   *time.Duration `json:"rotate,omitempty"`   // The old secret's grace period.
	Revoke   bool           `json:"revoke,omitempty"`
	List     *Listing       `json:"list,omitempty"`
	Usage    *Listing       `json:"usage,omitempty"`
	Webhook  *Webhook       `json:"webhook,omitempty"`
}

// Terms are what a partner is allowed. Each that is nil stays as it is, or takes its default.
type Terms struct {
	Scopes       []string       `json:"scopes"`
	Points       *int           `json:"points"`
	Window       *time.Duration `json:"window"`
	Title        *string        `json:"title"`
	RedirectURIs []string       `json:"redirectUris"`
}

// Create adds a partner.
type Create struct {
	FirstParty bool  `json:"firstParty"`
	Public     bool  `json:"public"`
	Terms      Terms `json:"terms"`
}

// Publish approves the operations of a manifest.
type Publish struct {
	Manifest string `json:"manifest"`
	Replace  bool   `json:"replace"`
}

// Listing asks for a table.
type Listing struct {
	JSON bool `json:"json"`
	Days int  `json:"days"` // Of usage.
}

// SchemaCheck is what a schema would do to the published operations.
type SchemaCheck struct {
	Checked int      `json:"checked"`
	Broken  []string `json:"broken"` // Each names a partner, an operation and the reason.
}
