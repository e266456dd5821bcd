package social

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/scalar"
	"tidings/subgraphs/social"
)

func (q query) ExportAccounts(ctx context.Context, kind social.Edges) (*string, error) {
	file, err := q.service.ExportAccounts(ctx, auth.From(ctx), kind)
	return &file, err
}

func (m mutation) ImportAccounts(ctx context.Context, kind social.Edges, csv string, fromLine *int) (*social.Imported, error) {
	return m.service.ImportAccounts(ctx, auth.From(ctx), kind, csv, scalar.OrZero(fromLine))
}
