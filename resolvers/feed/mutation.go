package feed

import (
	"cmp"
	"context"

	graph "tidings/graph/feed"
	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/scalar"
	"tidings/subgraphs/feed"
)

type mutation struct{ *root }

func (m mutation) CreatePost(ctx context.Context, input graph.CreatePostInput) (*graph.PostPayload, error) {
	if err := cmp.Or(notBlank("replyToId", input.ReplyToID), notBlank("quoteId", input.QuoteID)); err != nil {
		return nil, err
	}
	return payload(m.service.Create(ctx, auth.From(ctx), feed.Draft{
		Text:           input.Text,
		Visibility:     cmp.Or(scalar.OrZero(input.Visibility), feed.Public),
		ContentWarning: scalar.OrZero(input.ContentWarning),
		Language:       scalar.OrZero(input.Language),
		ListID:         scalar.OrZero(input.ListID),
		ReplyRule:      scalar.OrZero(input.WhoCanReply),
		Poll:           input.Poll,
		MediaIDs:       input.MediaIds,
		ReplyToID:      scalar.OrZero(input.ReplyToID),
		QuoteID:        scalar.OrZero(input.QuoteID),
		IdempotencyKey: scalar.OrZero(input.IdempotencyKey),
	}))
}

// notBlank keeps a reply or quote whose client has lost the id from being published as a plain post.
func notBlank(field string, postID *id.ID) error {
	if postID != nil && *postID == "" {
		return fault.Invalid(field, "%s is blank: give a post's id, or leave it out", field)
	}
	return nil
}

func (m mutation) EditPost(ctx context.Context, input graph.EditPostInput) (*graph.PostPayload, error) {
	wording := feed.Wording{Text: input.Text, ContentWarning: scalar.Change(input.ContentWarning), Language: scalar.Change(input.Language)}
	return payload(m.service.Edit(ctx, auth.From(ctx), input.ID, wording, scalar.OrZero(input.IdempotencyKey)))
}

func (m mutation) Vote(ctx context.Context, postID id.ID, choices []int) (*graph.PostPayload, error) {
	return payload(m.service.Vote(ctx, auth.From(ctx), postID, choices))
}

func (m mutation) DeletePost(ctx context.Context, postID id.ID) (*graph.DeletePayload, error) {
	return &graph.DeletePayload{DeletedID: postID}, m.service.Delete(ctx, auth.From(ctx), postID)
}

func payload(p *feed.Post, err error) (*graph.PostPayload, error) {
	return &graph.PostPayload{Post: p}, err
}
