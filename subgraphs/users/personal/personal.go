// Package personal owns the export and the erasure of all that a site holds of one account.
package personal

// Service asks each owner of data for its part.
type Service struct{}
