package users

import (
	"context"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/scalar"
	"tidings/subgraphs/users"
)

type mutation struct{ *root }

func (m mutation) SignUp(ctx context.Context, input graph.SignUpInput) (*users.Grant, error) {
	return m.service.SignUp(ctx, users.Applicant{
		Handle: input.Handle, Password: input.Password, Email: scalar.OrZero(input.Email), DisplayName: scalar.OrZero(input.DisplayName),
	})
}

func (m mutation) SignIn(ctx context.Context, input graph.SignInInput) (*users.Grant, error) {
	return m.service.SignIn(ctx, input.Login, input.Password)
}

func (m mutation) RefreshSession(ctx context.Context, refreshToken string) (*users.Grant, error) {
	return m.service.Refresh(ctx, refreshToken)
}

func (m mutation) SignOut(ctx context.Context) (*graph.SessionPayload, error) {
	viewer := auth.From(ctx)
	return &graph.SessionPayload{SessionID: viewer.SessionID}, m.service.SignOut(ctx, viewer)
}

func (m mutation) SetDevice(ctx context.Context, input device.Device) (*graph.SessionPayload, error) {
	viewer := auth.From(ctx)
	return &graph.SessionPayload{SessionID: viewer.SessionID}, m.service.SetDevice(ctx, viewer, input)
}

func (m mutation) UpdateProfile(ctx context.Context, input graph.UpdateProfileInput) (*graph.UserPayload, error) {
	updated, err := m.service.UpdateProfile(ctx, auth.From(ctx), users.ProfileChange{
		DisplayName: scalar.Change(input.DisplayName), Bio: scalar.Change(input.Bio), AvatarID: scalar.Change(input.AvatarID),
	})
	return &graph.UserPayload{User: updated}, err
}
