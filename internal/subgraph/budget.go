package subgraph

import (
	"context"
	"io"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"tidings/internal/fault"
)

// maxResponseBytes bounds what cost cannot: the gateway counts values, and not how long they are.
const maxResponseBytes = 32 << 20

// A budget is the bytes that a response may still take. gqlgen writes one from a single goroutine.
type budget struct{ left int }

type budgetKey struct{}

func withinBudget(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	b := &budget{maxResponseBytes}
	response := next(context.WithValue(ctx, budgetKey{}, b))
	if b.left >= 0 {
		return response
	}
	tooLarge := gqlerror.Errorf("the response is larger than %d MB: ask for smaller pages", maxResponseBytes>>20)
	tooLarge.Extensions = map[string]any{"code": fault.LimitExceeded}
	return &graphql.Response{Errors: gqlerror.List{tooLarge}}
}

func spendBudget(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	field := next(ctx)
	b, ok := ctx.Value(budgetKey{}).(*budget)
	if !ok || field == graphql.Null {
		return field
	}
	return graphql.WriterFunc(func(w io.Writer) { field.MarshalGQL(budgetWriter{w, b}) })
}

// budgetWriter drops what is past the budget, as gqlgen's marshalers cannot be stopped.
type budgetWriter struct {
	io.Writer
	*budget
}

func (w budgetWriter) Write(p []byte) (int, error) {
	if w.left -= len(p); w.left < 0 {
		return len(p), nil
	}
	return w.Writer.Write(p)
}

// WriteString spares io.WriteString a copy of each string.
func (w budgetWriter) WriteString(s string) (int, error) {
	if w.left -= len(s); w.left < 0 {
		return len(s), nil
	}
	return io.WriteString(w.Writer, s)
}
