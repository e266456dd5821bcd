package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"tidings/gateway/internal/jsontree"
)

// The values of extensions.code that the gateway itself gives.
const (
	BadRequest       = "BAD_REQUEST"
	ParseFailed      = "GRAPHQL_PARSE_FAILED"
	ValidationFailed = "GRAPHQL_VALIDATION_FAILED"
	BadUserInput     = "BAD_USER_INPUT"
	Unauthenticated  = "UNAUTHENTICATED"
	Forbidden        = "FORBIDDEN"
	NotFound         = "NOT_FOUND"
	LimitExceeded    = "LIMIT_EXCEEDED"
	Unavailable      = "UNAVAILABLE"
	Internal         = "INTERNAL"
	QueryNotFound    = "PERSISTED_QUERY_NOT_FOUND"
	QueryNotInList   = "PERSISTED_QUERY_NOT_IN_LIST"
)

// QueryNotFoundMessage is the text by which some clients know to send an automatic persisted query in full.
const QueryNotFoundMessage = "PersistedQueryNotFound"

// ErrThisRequest marks a failed fetch that a caller can bring about, and that so says nothing of the subgraph's health.
var ErrThisRequest = errors.New("the fault is this request's")

// Error is one entry of a response's errors. Extensions stay raw, so that a
// subgraph's reach the client as they were written.
type Error struct {
	Message    string              `json:"message"`
	Locations  []gqlerror.Location `json:"locations,omitempty"`
	Path       ast.Path            `json:"path,omitempty"`
	Extensions json.RawMessage     `json:"extensions,omitempty"`
}

// NewError returns an Error with the given extensions.code.
func NewError(code, message string) Error {
	return Error{Message: message, Extensions: fmt.Appendf(nil, `{"code":%s}`, jsontree.AppendString(nil, code))}
}

// Errors is a failure that is fit to show to the client.
type Errors []Error

// Errorf returns a failure of one Error.
func Errorf(code, format string, args ...any) Errors {
	return Errors{NewError(code, fmt.Sprintf(format, args...))}
}

func (e Errors) Error() string {
	if len(e) == 0 {
		return "no errors"
	}
	return e[0].Message
}

// Has reports whether any of the errors has the given extensions.code.
func (e Errors) Has(code string) bool {
	return slices.ContainsFunc(e, func(err Error) bool { return err.code() == code })
}

// Code sums the errors up in one extensions.code, in which a server's fault outranks a caller's.
func (e Errors) Code() string {
	switch {
	case len(e) == 0:
		return ""
	case e.Has(Internal):
		return Internal
	case e.Has(Unavailable):
		return Unavailable
	default:
		return cmp.Or(e[0].code(), "UNKNOWN")
	}
}

func (e Error) code() string {
	extensions, _ := jsontree.Parse(e.Extensions)
	return extensions.Get("code").Text()
}

// AppendTo appends the errors as a JSON array.
func (e Errors) AppendTo(dst []byte) []byte {
	list, err := json.Marshal(e)
	if err != nil {
		return append(dst, `[{"message":"Internal error.","extensions":{"code":"INTERNAL"}}]`...)
	}
	return append(dst, list...)
}

// Response returns a whole GraphQL response that has these errors and no data.
func (e Errors) Response() []byte {
	return append(e.AppendTo([]byte(`{"errors":`)), '}')
}

// ParseErrors returns the errors of a whole GraphQL response, if body is one.
func ParseErrors(body []byte) Errors {
	var response struct {
		Errors Errors `json:"errors"`
	}
	if json.Unmarshal(body, &response) == nil && len(response.Errors) > 0 {
		return response.Errors
	}
	return nil
}
