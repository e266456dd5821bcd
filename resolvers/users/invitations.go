package users

import (
	"context"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/subgraphs/users/moderation"
)

func (q query) SignUps(context.Context) (*graph.SignUps, error) {
	return &graph.SignUps{Mode: q.Moderation.Mode()}, nil
}

func (q query) Invitations(ctx context.Context, first *int, after *string) (*graph.InvitationConnection, error) {
	request, err := page.List("invitations").Request(first, after)
	if err != nil {
		return nil, err
	}
	all, err := q.Moderation.Invitations(ctx, auth.From(ctx), request)
	return &graph.InvitationConnection{PageInfo: &all.Info, Edges: page.Edges(all, func(cursor string, i *moderation.Invitation) *graph.InvitationEdge {
		return &graph.InvitationEdge{Cursor: cursor, Node: i}
	})}, err
}

func (m mutation) CreateInvitation(ctx context.Context, uses, days int, key *string) (*graph.InvitationPayload, error) {
	invitation, code, err := m.Moderation.Invite(ctx, auth.From(ctx), uses, days, scalar.OrZero(key))
	return &graph.InvitationPayload{Invitation: invitation, Code: &code}, err
}

func (m mutation) RevokeInvitation(ctx context.Context, invitationID id.ID) (*graph.InvitationPayload, error) {
	invitation, err := m.Moderation.Revoke(ctx, auth.From(ctx), invitationID)
	return &graph.InvitationPayload{Invitation: invitation}, err
}
