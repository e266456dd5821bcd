package oauth

import (
	"context"
	"net/http"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/fault"
)

// temporarilyUnavailable is the nearest that OAuth has to an outage or a rate limit.
const temporarilyUnavailable = "temporarily_unavailable"

// credential is what a caller has shown, and so what is to blame for an UNAUTHENTICATED.
type credential int

const (
	invalidClient credential = iota
	invalidGrant
	invalidToken
)

// present turns a fault into OAuth's kind of error. The library would show the client any other's text.
func (s *server) present(ctx context.Context, err error, blamed credential) error {
	code := fault.Public(err).Code
	shown, status := oidc.ErrServerError(), code.Status()
	switch {
	case code == fault.Unauthenticated && blamed == invalidClient:
		shown = oidc.ErrInvalidClient()
	case code == fault.Unauthenticated && blamed == invalidToken:
		shown = &oidc.Error{ErrorType: "invalid_token"}
	case code == fault.Unauthenticated, code == fault.NotFound:
		shown, status = oidc.ErrInvalidGrant(), http.StatusBadRequest
	case code == fault.Forbidden:
		shown = &oidc.Error{ErrorType: "insufficient_scope"}
	case code == fault.BadUserInput:
		shown = oidc.ErrInvalidRequest()
	case code == fault.Unavailable:
		shown = &oidc.Error{ErrorType: temporarilyUnavailable}
	}
	return op.NewStatusError(shown.WithDescription("%s", fault.Present(ctx, s.Log, err).Message), status)
}
