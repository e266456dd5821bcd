package users

import (
	"context"
	"strings"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/subgraphs/users"
)

func (q query) Session(ctx context.Context) (*graph.LoginSession, error) {
	session, err := q.Users.CurrentSession(ctx, auth.From(ctx))
	if session == nil {
		return nil, err
	}
	return loginSession(ctx, session), nil
}

func (q query) Sessions(ctx context.Context, first *int, after *string) (*graph.LoginSessionConnection, error) {
	request, err := page.List("sessions").Request(first, after)
	if err != nil {
		return nil, err
	}
	sessions, err := q.Users.Sessions(ctx, auth.From(ctx), request)
	return &graph.LoginSessionConnection{PageInfo: &sessions.Info, Edges: page.Edges(sessions, func(cursor string, s *users.Session) *graph.LoginSessionEdge {
		return &graph.LoginSessionEdge{Cursor: cursor, Node: loginSession(ctx, s)}
	})}, err
}

func loginSession(ctx context.Context, s *users.Session) *graph.LoginSession {
	shown := &graph.LoginSession{
		ID: s.ID, Name: s.Name, Current: s.ID == auth.From(ctx).SessionID, ClientID: scalar.OrNil(s.ClientID), Scopes: strings.Fields(string(s.Scope)),
		CreatedAt: s.ID.Time(), RefreshedAt: s.Refresh.RotatedAt, Device: &s.Device,
	}
	if shown.Current {
		shown.ResumeState = scalar.OrNil(s.Resume)
	}
	return shown
}

func granted(grant *users.Grant, err error) (*graph.AuthPayload, error) {
	switch {
	case err != nil:
		return nil, err
	case grant.CodeOwed:
		return &graph.AuthPayload{CodeRequired: true}, nil
	default:
		return &graph.AuthPayload{AccessToken: &grant.AccessToken, RefreshToken: &grant.RefreshToken, ExpiresAt: &grant.ExpiresAt, User: grant.User}, nil
	}
}

func (m mutation) SignIn(ctx context.Context, input graph.SignInInput) (*graph.AuthPayload, error) {
	key, err := idempotency.Parse("signIn", scalar.OrZero(input.IdempotencyKey))
	if err != nil {
		return nil, err
	}
	proof := users.Proof{Password: input.Password, Code: scalar.OrZero(input.Code)}
	return granted(m.Users.SignIn(ctx, input.Login, proof, users.Session{Name: scalar.OrZero(input.DeviceName), Key: key}))
}

func (m mutation) RefreshSession(ctx context.Context, refreshToken string) (*graph.AuthPayload, error) {
	return granted(m.Users.Refresh(ctx, refreshToken, ""))
}

func ownSession(ctx context.Context) *graph.SessionPayload {
	return &graph.SessionPayload{SessionID: auth.From(ctx).SessionID}
}

func (m mutation) SignOut(ctx context.Context) (*graph.SessionPayload, error) {
	return ownSession(ctx), m.Users.SignOut(ctx, auth.From(ctx))
}

func (m mutation) RevokeSession(ctx context.Context, session id.ID) (*graph.SessionPayload, error) {
	return &graph.SessionPayload{SessionID: session}, m.Users.Revoke(ctx, auth.From(ctx), session)
}

func (m mutation) RevokeOtherSessions(ctx context.Context) (*graph.SessionPayload, error) {
	return ownSession(ctx), m.Users.RevokeOthers(ctx, auth.From(ctx))
}

func (m mutation) SetDevice(ctx context.Context, input device.Device) (*graph.SessionPayload, error) {
	return ownSession(ctx), m.Users.SetDevice(ctx, auth.From(ctx), input)
}

func (m mutation) SetResumeState(ctx context.Context, state string) (*graph.SessionPayload, error) {
	return ownSession(ctx), m.Users.SetResume(ctx, auth.From(ctx), state)
}
