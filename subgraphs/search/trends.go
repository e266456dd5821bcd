package search

import (
	"context"
	"slices"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/markup"
)

// TrendingPost is a public post that accounts have lately responded to.
type TrendingPost struct {
	PostID       id.ID
	AccountCount int
}

// TrendingTags returns up to limit tags that most accounts have used in public within the window, less
// those that the viewer has muted.
func (s *Service) TrendingTags(ctx context.Context, viewer auth.Viewer, limit int) ([]*Hashtag, error) {
	interests, err := s.interests(ctx, viewer)
	if err != nil {
		return nil, err
	}
	tallies, err := s.leaders(ctx, "#", s.deps.Now().Add(-s.deps.TrendWindow))
	if err != nil {
		return nil, err
	}
	tags, err := s.name(ctx, tallies)
	muted := markup.NewMatcher(interests.Words)
	tags = slices.DeleteFunc(tags, func(tag *Hashtag) bool { return muted.Matches("#" + tag.Name) })
	return tags[:min(len(tags), limit)], err
}

// TrendingPosts returns up to limit public posts that most accounts have responded to within the window,
// less those that the viewer may not see or has muted.
func (s *Service) TrendingPosts(ctx context.Context, viewer auth.Viewer, limit int) ([]*TrendingPost, error) {
	interests, err := s.interests(ctx, viewer)
	if err != nil {
		return nil, err
	}
	tallies, err := s.leaders(ctx, string(id.Of(id.Post, "")), s.deps.Now().Add(-s.deps.TrendWindow))
	if err != nil {
		return nil, err
	}
	ids := id.Each(tallies, func(t Tally) id.ID { return id.ID(t.Subject) })
	public, err := s.deps.Posts.Visible(ctx, auth.Viewer{}, ids)
	if err != nil {
		return nil, err
	}
	posts, err := s.readVisible(ctx, viewer, slices.DeleteFunc(ids, func(post id.ID) bool { return !public[post] }))
	mutedAuthors, mutedWords := id.Set(interests.Muted), markup.NewMatcher(interests.Words)
	trending := []*TrendingPost{}
	for _, tally := range tallies {
		post, shown := posts[id.ID(tally.Subject)]
		if shown && len(trending) < limit && !mutedAuthors[post.AuthorID] && !mutedWords.Matches(post.Text+"\n"+strings.Join(post.Asides, "\n")) {
			trending = append(trending, &TrendingPost{PostID: post.ID, AccountCount: tally.Accounts})
		}
	}
	return trending, err
}
