package users

import (
	"cmp"
	"context"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/subgraphs/users/moderation"
)

func (m mutation) ReportPost(ctx context.Context, postID id.ID, reason moderation.Reason, comment, key *string) (*graph.ReportReceipt, error) {
	filed, err := m.Moderation.ReportPost(ctx, auth.From(ctx), postID, complaint(reason, comment, key))
	return &graph.ReportReceipt{ReportID: filed}, err
}

func (m mutation) ReportAccount(ctx context.Context, userID id.ID, reason moderation.Reason, comment, key *string) (*graph.ReportReceipt, error) {
	filed, err := m.Moderation.ReportAccount(ctx, auth.From(ctx), userID, complaint(reason, comment, key))
	return &graph.ReportReceipt{ReportID: filed}, err
}

func complaint(reason moderation.Reason, comment, key *string) moderation.Complaint {
	return moderation.Complaint{Reason: reason, Comment: scalar.OrZero(comment), IdempotencyKey: scalar.OrZero(key)}
}

func (q query) Reports(ctx context.Context, status *moderation.Status, first *int, after *string) (*graph.ReportConnection, error) {
	request, err := page.List("reports").Request(first, after)
	if err != nil {
		return nil, err
	}
	queue, err := q.Moderation.Queue(ctx, auth.From(ctx), cmp.Or(scalar.OrZero(status), moderation.Open), request)
	return &graph.ReportConnection{PageInfo: &queue.Info, Edges: page.Edges(queue, func(cursor string, c *moderation.Case) *graph.ReportEdge {
		return &graph.ReportEdge{Cursor: cursor, Node: report(c)}
	})}, err
}

func (q query) Report(ctx context.Context, reportID id.ID) (*graph.Report, error) {
	c, err := q.Moderation.Case(ctx, auth.From(ctx), reportID)
	return report(c), err
}

func (m mutation) ResolveReport(ctx context.Context, reportID id.ID) (*graph.ReportPayload, error) {
	c, err := m.Moderation.Close(ctx, auth.From(ctx), reportID, moderation.Resolved)
	return &graph.ReportPayload{Report: report(c)}, err
}

func (m mutation) DismissReport(ctx context.Context, reportID id.ID) (*graph.ReportPayload, error) {
	c, err := m.Moderation.Close(ctx, auth.From(ctx), reportID, moderation.Dismissed)
	return &graph.ReportPayload{Report: report(c)}, err
}

func report(c *moderation.Case) *graph.Report {
	if c == nil {
		return nil
	}
	return &graph.Report{
		ID: c.ID, CreatedAt: c.ID.Time(), Status: c.Status, Reason: c.Reason, Comment: c.Comment,
		Reporter: c.Reporter, Account: c.Account, Profile: c.Profile, PostID: scalar.OrNil(c.PostID), Post: c.Post,
	}
}
