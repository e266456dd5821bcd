package social

import (
	"context"
	"time"

	graph "tidings/graph/social"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/loaders"
	"tidings/subgraphs/social"
)

func (q query) MutedUsers(ctx context.Context, first *int, after *string) (*graph.MutedUserConnection, error) {
	request, err := page.List("muted").Request(first, after)
	if err != nil {
		return nil, err
	}
	muted, err := q.service.Muted(ctx, auth.From(ctx), request)
	loaders.Together(ctx, page.Edges(muted, func(_ string, m *social.MutedAccount) *social.Account { return m.Account }))
	return &graph.MutedUserConnection{PageInfo: &muted.Info, Edges: page.Edges(muted, func(cursor string, m *social.MutedAccount) *graph.MutedUserEdge {
		return &graph.MutedUserEdge{Cursor: cursor, Node: m.Account, Until: m.End.Time(), RepostsOnly: m.RepostsOnly}
	})}, err
}

func (q query) FollowedTags(ctx context.Context) ([]string, error) {
	terms, err := q.service.Terms(ctx, auth.From(ctx), social.FollowedTag)
	tags := make([]string, len(terms))
	for i, term := range terms {
		tags[i] = term.Text
	}
	return tags, err
}

func (q query) MutedWords(ctx context.Context) ([]*social.Term, error) {
	terms, err := q.service.Terms(ctx, auth.From(ctx), social.MutedWord)
	words := make([]*social.Term, len(terms))
	for i := range terms {
		words[i] = &terms[i]
	}
	return words, err
}

func (m mutation) Mute(ctx context.Context, userID id.ID, until *time.Time, repostsOnly *bool) (*graph.UserPayload, error) {
	return payload(m.service.Mute(ctx, auth.From(ctx), userID, social.MuteOptions{Until: until, RepostsOnly: scalar.OrZero(repostsOnly)}))
}

func (m mutation) Unmute(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.Unmute(ctx, auth.From(ctx), userID))
}

func (m mutation) FollowTag(ctx context.Context, tag string) (*graph.FollowedTagsPayload, error) {
	return m.tagsAfter(ctx, m.service.FollowTag(ctx, auth.From(ctx), tag))
}

func (m mutation) UnfollowTag(ctx context.Context, tag string) (*graph.FollowedTagsPayload, error) {
	return m.tagsAfter(ctx, m.service.RemoveTerm(ctx, auth.From(ctx), social.FollowedTag, tag))
}

func (m mutation) MuteWord(ctx context.Context, word string, until *time.Time) (*graph.MutedWordsPayload, error) {
	return m.wordsAfter(ctx, m.service.MuteWord(ctx, auth.From(ctx), word, until))
}

func (m mutation) UnmuteWord(ctx context.Context, word string) (*graph.MutedWordsPayload, error) {
	return m.wordsAfter(ctx, m.service.RemoveTerm(ctx, auth.From(ctx), social.MutedWord, word))
}

func (m mutation) tagsAfter(ctx context.Context, failure error) (*graph.FollowedTagsPayload, error) {
	if failure != nil {
		return nil, failure
	}
	tags, err := query(m).FollowedTags(ctx)
	return &graph.FollowedTagsPayload{FollowedTags: tags}, err
}

func (m mutation) wordsAfter(ctx context.Context, failure error) (*graph.MutedWordsPayload, error) {
	if failure != nil {
		return nil, failure
	}
	words, err := query(m).MutedWords(ctx)
	return &graph.MutedWordsPayload{MutedWords: words}, err
}

func (user) ViewerMutes(_ context.Context, a *social.Account) (*bool, error) {
	return &a.Relation.Muting, nil
}

func (user) ViewerMutesReposts(_ context.Context, a *social.Account) (*bool, error) {
	return &a.Relation.MutingReposts, nil
}
