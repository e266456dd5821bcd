package users

import (
	"context"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/scalar"
	"tidings/subgraphs/users"
)

type mutation struct{ *root }

func (m mutation) SignUp(ctx context.Context, input graph.SignUpInput) (*graph.AuthPayload, error) {
	return granted(m.Moderation.SignUp(ctx, users.Applicant{
		Handle: input.Handle, Password: input.Password, Email: scalar.OrZero(input.Email), DisplayName: scalar.OrZero(input.DisplayName),
	}, scalar.OrZero(input.Invitation), scalar.OrZero(input.IdempotencyKey)))
}

func (m mutation) UpdateProfile(ctx context.Context, input graph.UpdateProfileInput) (*graph.UserPayload, error) {
	updated, err := m.Users.UpdateProfile(ctx, auth.From(ctx), users.ProfileChange{
		DisplayName: scalar.Change(input.DisplayName), Bio: scalar.Change(input.Bio), AvatarID: scalar.Change(input.AvatarID),
		Private: input.Private,
	})
	return &graph.UserPayload{User: updated}, err
}
