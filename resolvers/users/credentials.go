package users

import (
	"context"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/scalar"
	"tidings/subgraphs/users"
)

func proofOf(input graph.ProofInput) users.Proof {
	return users.Proof{Password: input.Password, Code: scalar.OrZero(input.Code)}
}

func (m mutation) ChangePassword(ctx context.Context, input graph.ChangePasswordInput) (*graph.AuthPayload, error) {
	return granted(m.Users.ChangePassword(ctx, auth.From(ctx), proofOf(*input.Proof), input.NewPassword))
}

func (m mutation) RequestPasswordReset(ctx context.Context, login string) (*bool, error) {
	return new(true), m.Users.RequestReset(ctx, login)
}

func (m mutation) ResetPassword(ctx context.Context, token, newPassword string) (*bool, error) {
	return new(true), m.Users.ResetPassword(ctx, token, newPassword)
}

func (m mutation) ChangeEmail(ctx context.Context, email string, proof graph.ProofInput) (*graph.UserPayload, error) {
	changed, err := m.Users.ChangeEmail(ctx, auth.From(ctx), proofOf(proof), email)
	return &graph.UserPayload{User: changed}, err
}

func (m mutation) RequestEmailVerification(ctx context.Context) (*bool, error) {
	return new(true), m.Users.RequestVerification(ctx, auth.From(ctx))
}

func (m mutation) VerifyEmail(ctx context.Context, token string) (*bool, error) {
	return new(true), m.Users.VerifyEmail(ctx, token)
}

func (m mutation) StartTwoFactor(ctx context.Context, password string) (*users.Authenticator, error) {
	return m.Users.StartTwoFactor(ctx, auth.From(ctx), password)
}

func (m mutation) ConfirmTwoFactor(ctx context.Context, code string) (*graph.RecoveryCodes, error) {
	codes, err := m.Users.ConfirmTwoFactor(ctx, auth.From(ctx), code)
	return &graph.RecoveryCodes{Codes: codes}, err
}

func (m mutation) RenewRecoveryCodes(ctx context.Context, proof graph.ProofInput) (*graph.RecoveryCodes, error) {
	codes, err := m.Users.RenewRecoveryCodes(ctx, auth.From(ctx), proofOf(proof))
	return &graph.RecoveryCodes{Codes: codes}, err
}

func (m mutation) RemoveTwoFactor(ctx context.Context, proof graph.ProofInput) (*graph.UserPayload, error) {
	changed, err := m.Users.RemoveTwoFactor(ctx, auth.From(ctx), proofOf(proof))
	return &graph.UserPayload{User: changed}, err
}

func (r user) Email(_ context.Context, u *users.User) (*string, error) {
	if u.Shown < users.WithEmail {
		return nil, nil
	}
	email, err := r.Users.Email(u)
	return scalar.OrNil(email), err
}

func (user) EmailVerified(_ context.Context, u *users.User) (*bool, error) {
	if u.Shown < users.WithEmail {
		return nil, nil
	}
	return &u.EmailVerified, nil
}

func (user) TwoFactorEnabled(_ context.Context, u *users.User) (*bool, error) {
	if u.Shown < users.Whole {
		return nil, nil
	}
	return &u.TwoFactor, nil
}
