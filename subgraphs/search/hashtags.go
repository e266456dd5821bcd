package search

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
)

// Hashtag is a tag that is in public use.
type Hashtag struct {
	Name         string // As it was typed in one of its posts.
	AccountCount int
}

// FindHashtags returns up to limit tags that start with the query: that very tag, and then those that
// most accounts have used in public.
func (s *Service) FindHashtags(ctx context.Context, typed string, limit int) ([]*Hashtag, error) {
	if err := checkQuery(typed); err != nil {
		return nil, err
	}
	term := tagTerm(fold(typed))
	if term == "" || limit == 0 {
		return []*Hashtag{}, nil
	}
	whole := "#" + term + " "
	exact, err := s.deps.Index.Tally(ctx, TallyQuery{Prefix: whole, Limit: limit})
	if err != nil {
		return nil, err
	}
	longer, err := s.startingWith(ctx, term, limit)
	if err != nil {
		return nil, err
	}
	longer = slices.DeleteFunc(longer, func(t Tally) bool { return strings.HasPrefix(t.Subject, whole) })
	tags, err := s.name(ctx, append(exact, longer...))
	return tags[:min(len(tags), limit)], err
}

// startingWith shares the counts of the first two keystrokes, each of which covers a good part of all tags.
func (s *Service) startingWith(ctx context.Context, term string, limit int) ([]Tally, error) {
	if len(term) > 2 {
		return s.deps.Index.Tally(ctx, TallyQuery{Prefix: "#" + term, Limit: limit})
	}
	tallies, err := s.leaders(ctx, "#"+term, time.Time{})
	return slices.Clone(tallies[:min(len(tallies), limit)]), err
}

// name takes each tag's name from a post that is public now, so a tag cannot outlive its posts while the
// index catches up.
func (s *Service) name(ctx context.Context, tallies []Tally) ([]*Hashtag, error) {
	var witnesses []id.ID
	for _, tally := range tallies {
		witnesses = append(witnesses, tally.First, tally.Last)
	}
	public, err := s.readVisible(ctx, auth.Viewer{}, id.Unique(witnesses))
	names := map[string]string{}
	for _, post := range slices.Backward(slices.Sorted(maps.Keys(public))) { // So the earliest spelling stands.
		for _, tag := range public[post].Hashtags {
			names[tagSubject(tag)] = tag
		}
	}
	tags := []*Hashtag{}
	for _, tally := range tallies {
		if name, ok := names[tally.Subject]; ok {
			tags = append(tags, &Hashtag{Name: name, AccountCount: tally.Accounts})
		}
	}
	return tags, err
}

func (s *Service) readVisible(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]Post, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	visible, err := s.deps.Posts.Visible(ctx, viewer, ids)
	if err != nil {
		return nil, err
	}
	posts, err := s.deps.Posts.Read(ctx, ids)
	shown := make(map[id.ID]Post, len(posts))
	for _, post := range posts {
		if visible[post.ID] {
			shown[post.ID] = post
		}
	}
	return shown, err
}
