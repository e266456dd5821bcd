// Package idempotency owns the keys by which a client marks a request as a repeat of an earlier one.
package idempotency

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"tidings/internal/id"
	"tidings/internal/text"
)

const (
	header   = "Idempotency-Key"
	maxBytes = 200
)

// Key is the stored form of a client's key: a digest that differs for each operation. The empty Key is none.
type Key string

// Parse checks the argument idempotencyKey of an operation.
func Parse(operation, given string) (Key, error) { return parse(operation, "idempotencyKey", given) }

// FromHeader checks a request's Idempotency-Key, which may be in quotes.
func FromHeader(operation string, r *http.Request) (Key, error) {
	return parse(operation, header, strings.Trim(r.Header.Get(header), `"`))
}

func parse(operation, field, given string) (Key, error) {
	if err := (text.Limit{Characters: maxBytes, Bytes: maxBytes}).Check(field, given); given == "" || err != nil {
		return "", err
	}
	return Key(fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(operation+" "+given)))), nil
}

// RepeatError is a store's refusal to make a second thing with one account's key.
type RepeatError struct {
	First id.ID
}

func (e RepeatError) Error() string { return "the idempotency key has made " + string(e.First) }

// Refuse returns the RepeatError for what a look-up of a key has found, or else the look-up's own error.
func Refuse(first id.ID, err error) error {
	if first != "" {
		return RepeatError{first}
	}
	return err
}
