package users

import (
	"context"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/moderation"
)

func (user) Role(ctx context.Context, u *users.User) (*moderation.Rank, error) {
	return moderation.RankShown(auth.From(ctx), u), nil
}

func (m mutation) TakeDownPost(ctx context.Context, postID id.ID, reason *moderation.Reason) (*graph.ModerationPayload, error) {
	return moderated(m.Moderation.SetTakenDown(ctx, auth.From(ctx), postID, true, scalar.OrZero(reason)))
}

func (m mutation) RestorePost(ctx context.Context, postID id.ID) (*graph.ModerationPayload, error) {
	return moderated(m.Moderation.SetTakenDown(ctx, auth.From(ctx), postID, false, ""))
}

func (m mutation) SuspendAccount(ctx context.Context, userID id.ID, reason *moderation.Reason) (*graph.ModerationPayload, error) {
	return moderated(m.Moderation.SetSuspended(ctx, auth.From(ctx), userID, true, scalar.OrZero(reason)))
}

func (m mutation) RestoreAccount(ctx context.Context, userID id.ID) (*graph.ModerationPayload, error) {
	return moderated(m.Moderation.SetSuspended(ctx, auth.From(ctx), userID, false, ""))
}

func (m mutation) SetRole(ctx context.Context, userID id.ID, role moderation.Rank) (*graph.ModerationPayload, error) {
	return moderated(m.Moderation.SetRole(ctx, auth.From(ctx), userID, role))
}

func moderated(account *moderation.Account, err error) (*graph.ModerationPayload, error) {
	return &graph.ModerationPayload{Account: account}, err
}

func (q query) AuditLog(ctx context.Context, first *int, after *string) (*graph.AuditEntryConnection, error) {
	request, err := page.List("audit").Request(first, after)
	if err != nil {
		return nil, err
	}
	log, err := q.Moderation.AuditLog(ctx, auth.From(ctx), request)
	return &graph.AuditEntryConnection{PageInfo: &log.Info, Edges: page.Edges(log, func(cursor string, e *moderation.Audited) *graph.AuditEntryEdge {
		return &graph.AuditEntryEdge{Cursor: cursor, Node: &graph.AuditEntry{
			ID: e.ID, CreatedAt: e.ID.Time(), Action: e.Action,
			ActorID: scalar.OrNil(e.ActorID), Actor: e.Actor, AccountID: scalar.OrNil(e.AccountID), Account: e.Account,
			PostID: scalar.OrNil(e.PostID), ReportID: scalar.OrNil(e.ReportID), InvitationID: scalar.OrNil(e.InvitationID),
			Role: scalar.OrNil(e.Role), Reason: scalar.OrNil(e.Reason),
		}}
	})}, err
}
