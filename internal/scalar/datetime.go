// Package scalar owns the custom scalars of the API, and the reading of nullable inputs.
package scalar

import (
	"time"

	"github.com/99designs/gqlgen/graphql"
)

// MarshalDateTime writes a DateTime in UTC with exactly three decimals, so that instants also sort
// as text.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// UnmarshalDateTime reads a DateTime.
func UnmarshalDateTime(value any) (time.Time, error) { return graphql.UnmarshalTime(value) }
