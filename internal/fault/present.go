package fault

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Present returns err as a GraphQL error, and logs whatever it keeps from the caller.
func Present(ctx context.Context, log *slog.Logger, err error) *gqlerror.Error {
	public := Public(err)
	if public.Cause != nil && ctx.Err() == nil {
		log.ErrorContext(ctx, "request failed", "code", public.Code, "error", err)
	}
	extensions := map[string]any{"code": public.Code}
	if public.Field != "" {
		extensions["field"] = public.Field
	}
	return &gqlerror.Error{Message: public.Message, Extensions: extensions}
}

// Respond answers a plain HTTP request with err, in the shape of a GraphQL response so that
// clients need only one way to read errors.
func Respond(w http.ResponseWriter, r *http.Request, log *slog.Logger, err error) {
	code := Public(err).Code
	if code == Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(code.Status())
	_ = json.NewEncoder(w).Encode(map[string]gqlerror.List{"errors": {Present(r.Context(), log, err)}})
}
