package social

import (
	"context"
	"maps"
	"slices"

	graph "tidings/graph/social"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/loaders"
	"tidings/subgraphs/social"
)

func (r *root) List() graph.ListResolver { return privateList{r} }

func (q query) Lists(ctx context.Context, first *int, after *string) (*graph.ListConnection, error) {
	request, err := page.List("lists").Request(first, after)
	if err != nil {
		return nil, err
	}
	lists, err := q.service.OwnLists(ctx, auth.From(ctx), request)
	loaders.Together(ctx, lists.Nodes())
	return &graph.ListConnection{PageInfo: &lists.Info, Edges: page.Edges(lists, func(cursor string, node *social.List) *graph.ListEdge {
		return &graph.ListEdge{Cursor: cursor, Node: node}
	})}, err
}

func (q query) List(ctx context.Context, listID id.ID) (*social.List, error) {
	if err := auth.From(ctx).Require(); err != nil {
		return nil, err
	}
	return loaders.One(ctx, listID, loaders.AsViewer(q.service.Lists))
}

func (e entity) FindManyListByIDs(ctx context.Context, keys []*graph.ListByIDsInput) ([]*social.List, error) {
	return loaders.Entities(ctx, keys, func(k *graph.ListByIDsInput) id.ID { return k.ID }, loaders.AsViewer(e.service.Lists))
}

func (m mutation) CreateList(ctx context.Context, name string, idempotencyKey *string) (*graph.ListPayload, error) {
	list, err := m.service.CreateList(ctx, auth.From(ctx), name, scalar.OrZero(idempotencyKey))
	return &graph.ListPayload{List: list}, err
}

func (m mutation) RenameList(ctx context.Context, listID id.ID, name string) (*graph.ListPayload, error) {
	list, err := m.service.RenameList(ctx, auth.From(ctx), listID, name)
	return &graph.ListPayload{List: list}, err
}

func (m mutation) DeleteList(ctx context.Context, listID id.ID) (*graph.DeleteListPayload, error) {
	return &graph.DeleteListPayload{DeletedID: listID}, m.service.DeleteList(ctx, auth.From(ctx), listID)
}

func (m mutation) AddToList(ctx context.Context, listID, userID id.ID) (*graph.ListMemberPayload, error) {
	list, account, err := m.service.AddToList(ctx, auth.From(ctx), listID, userID)
	return &graph.ListMemberPayload{List: list, User: account}, err
}

func (m mutation) RemoveFromList(ctx context.Context, listID, userID id.ID) (*graph.ListMemberPayload, error) {
	list, account, err := m.service.RemoveFromList(ctx, auth.From(ctx), listID, userID)
	return &graph.ListMemberPayload{List: list, User: account}, err
}

func (u user) ViewerLists(ctx context.Context, a *social.Account) ([]*social.List, error) {
	lists, err := loaders.Load(ctx, a, "lists", accountID, func(ctx context.Context, accounts []id.ID) (map[id.ID][]*social.List, error) {
		holding, err := u.service.ListsHolding(ctx, auth.From(ctx), accounts)
		loaders.Together(ctx, slices.Concat(slices.Collect(maps.Values(holding))...))
		return holding, err
	})
	return append([]*social.List{}, lists...), err
}

type privateList struct{ *root }

func idOfList(l *social.List) id.ID { return l.ID }

func (p privateList) MemberCount(ctx context.Context, l *social.List) (*int, error) {
	count, err := loaders.Load(ctx, l, "count", idOfList, p.service.MemberCounts)
	return &count, err
}

func (p privateList) Members(ctx context.Context, l *social.List, first *int, after *string) (*graph.UserConnection, error) {
	members, err := loaders.List(ctx, l, idOfList, "members", first, after, p.service.Members)
	return connection(members), err
}
