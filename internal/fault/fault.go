// Package fault owns the errors that callers are told about. Any other error is an internal one:
// it is logged, and the caller learns only that something failed.
package fault

import (
	"errors"
	"fmt"
	"net/http"
)

// Code is the value of a GraphQL error's extensions.code.
type Code string

// The codes of the public API.
const (
	BadUserInput    Code = "BAD_USER_INPUT"
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	NotFound        Code = "NOT_FOUND"
	Conflict        Code = "CONFLICT"
	RateLimited     Code = "RATE_LIMITED"
	LimitExceeded   Code = "LIMIT_EXCEEDED"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL"
)

// Error is a failure whose message is meant for the caller.
type Error struct {
	Code    Code
	Field   string // The argument or input field at fault, if one is.
	Message string
	Cause   error // For the log only.
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// New returns an error that no single field is to blame for.
func New(code Code, format string, args ...any) error {
	return In("", code, format, args...)
}

// In returns an error about one argument or input field.
func In(field string, code Code, format string, args ...any) error {
	return &Error{Code: code, Field: field, Message: fmt.Sprintf(format, args...)}
}

// Invalid returns a BAD_USER_INPUT error about one argument or input field.
func Invalid(field, format string, args ...any) error {
	return In(field, BadUserInput, format, args...)
}

// Public returns what a caller may be told about err.
func Public(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: Internal, Message: "something went wrong on the server", Cause: err}
}

// Is reports whether err is presented with the given code.
func Is(err error, code Code) bool { return err != nil && Public(err).Code == code }

// Status returns the HTTP status for the code, on routes that do not speak GraphQL.
func (c Code) Status() int {
	switch c {
	case BadUserInput:
		return http.StatusBadRequest
	case Unauthenticated:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case Conflict:
		return http.StatusConflict
	case RateLimited:
		return http.StatusTooManyRequests
	case LimitExceeded:
		return http.StatusRequestEntityTooLarge
	case Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}
