package subgraph

import (
	"context"
	"log/slog"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"tidings/internal/auth"
	"tidings/internal/fault"
)

// withinScopes refuses the whole of an operation that a client's token does not allow, before any of
// it runs. The gateway does so too, but a subgraph can be reached without it.
func withinScopes(log *slog.Logger) graphql.OperationMiddleware {
	return func(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
		if viewer := auth.From(ctx); viewer.ClientID != "" {
			if err := viewer.Meets(needs(graphql.GetOperationContext(ctx))...); err != nil {
				return graphql.OneShot(&graphql.Response{Errors: gqlerror.List{fault.Present(ctx, log, err)}})
			}
		}
		return next(ctx)
	}
}

func needs(op *graphql.OperationContext) (all []auth.Need) {
	kind := string(op.Operation.Operation)
	for _, field := range graphql.CollectFields(op, op.Operation.SelectionSet, []string{"Query", "Mutation", "Subscription"}) {
		if field.Name != "_entities" {
			all = append(all, auth.FieldNeed(kind, field.Name))
			continue
		}
		given := field.ArgumentMap(op.Variables)["representations"]
		last := ""
		for i, representation := range graphql.CoerceList(given) {
			members, _ := representation.(map[string]any)
			if typeName, _ := members["__typename"].(string); i == 0 || typeName != last {
				all, last = append(all, auth.EntityNeed(typeName)), typeName
			}
		}
	}
	return all
}
