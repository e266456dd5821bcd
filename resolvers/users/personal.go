package users

import (
	"context"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/subgraphs/users/personal"
)

func (m mutation) ExportAccount(ctx context.Context, proof graph.ProofInput) (*personal.Link, error) {
	return m.Personal.Export(ctx, auth.From(ctx), proofOf(proof))
}

func (m mutation) DeleteAccount(ctx context.Context, proof graph.ProofInput) (*bool, error) {
	return new(true), m.Users.Close(ctx, auth.From(ctx), proofOf(proof))
}
