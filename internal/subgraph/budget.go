package subgraph

import (
	"context"
	"io"
	"reflect"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"tidings/internal/fault"
)

// These bound what the gateway's cost cannot. That is an estimate, which knows neither how long a
// value is nor how long a list without a page size.
const (
	maxResponseBytes  = 32 << 20
	maxResponseValues = 250_000
)

// A budget is what a response may still take. gqlgen resolves one in many goroutines, and then writes it in one.
type budget struct {
	bytes   int
	values  atomic.Int64
	abandon context.CancelFunc
}

type (
	budgetKey struct{}
	smallKey  struct{}
)

// smallShare is how much less an operation gets that is run for a part of another.
const smallShare = 16

func withSmallBudget(ctx context.Context) context.Context {
	return context.WithValue(ctx, smallKey{}, true)
}

func withinBudget(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	share := 1
	if ctx.Value(smallKey{}) != nil {
		share = smallShare
	}
	b := &budget{bytes: maxResponseBytes / share}
	ctx, b.abandon = context.WithCancel(context.WithValue(ctx, budgetKey{}, b))
	defer b.abandon()
	b.values.Store(int64(maxResponseValues / share))
	response := next(ctx)
	if b.bytes >= 0 && b.values.Load() >= 0 {
		return response
	}
	tooLarge := gqlerror.Errorf("the response has more than %d values or %d MB: ask for smaller pages, or nest fewer lists", maxResponseValues, maxResponseBytes>>20)
	tooLarge.Extensions = map[string]any{"code": fault.LimitExceeded}
	return &graphql.Response{Errors: gqlerror.List{tooLarge}}
}

// countValues also counts a list's items as soon as it has them, since each is about to get a goroutine.
func countValues(ctx context.Context, next graphql.Resolver) (any, error) {
	b, ok := ctx.Value(budgetKey{}).(*budget)
	if !ok {
		return next(ctx)
	}
	if b.values.Add(-1) >= 0 {
		result, err := next(ctx)
		if list := reflect.ValueOf(result); list.Kind() != reflect.Slice || b.values.Add(-int64(list.Len())) >= 0 {
			return result, err
		}
	}
	b.abandon()
	return nil, nil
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
	if w.bytes -= len(p); w.bytes < 0 {
		return len(p), nil
	}
	return w.Writer.Write(p)
}

// WriteString spares io.WriteString a copy of each string.
func (w budgetWriter) WriteString(s string) (int, error) {
	if w.bytes -= len(s); w.bytes < 0 {
		return len(s), nil
	}
	return io.WriteString(w.Writer, s)
}
