package scalar

import "github.com/99designs/gqlgen/graphql"

// OrZero returns a nullable input's value, or the zero value for null.
func OrZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

// Change reads a field of an edit: nil if it was left out, and the zero value if it was null.
func Change[T any](field graphql.Omittable[*T]) *T {
	if !field.IsSet() {
		return nil
	}
	return new(OrZero(field.Value()))
}

// OrNil returns null for the zero value.
func OrNil[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
