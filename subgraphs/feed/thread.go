package feed

import (
	"context"
	"maps"
	"math"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

const (
	// maxSkipped is how many hidden or deleted ancestors are climbed past.
	maxSkipped  = 100
	wholeThread = math.MaxInt32
)

// ThreadStore is the part of a Store that walks threads, through deleted posts too. Each method is
// one call to the server however deep a thread is, and may return more links than were asked for.
type ThreadStore interface {
	// LinksAbove returns the links that lead from each post to its nearest ancestors, up to a number above zero.
	LinksAbove(ctx context.Context, posts []id.ID, levels int) ([]Link, error)
	// LinksBelow returns the links of each owner's first direct replies by rising position, and all those
	// below them. After is the position of the first reply to take, and not of the one before it.
	LinksBelow(ctx context.Context, queries []page.Query) ([]Link, error)
}

// Link says that a reply hangs from a post: the one that it answers or, if that has been erased, the next one up.
type Link struct {
	PostID, ParentID id.ID
}

// Ancestors returns, for each post, the nearest posts above it that the viewer may see, the highest
// first. The caller has checked that the viewer may see those given.
func (s *Service) Ancestors(ctx context.Context, viewer auth.Viewer, posts []*Post, most int) (map[id.ID][]*Post, error) {
	lines, err := s.lineages(ctx, idsWhere(posts, func(p *Post) bool { return p.ReplyTo.PostID != "" }), most+maxSkipped)
	if err != nil {
		return nil, err
	}
	var above []id.ID
	for _, line := range lines {
		above = append(above, line...)
	}
	shown, err := s.Posts(ctx, viewer, id.Unique(above))
	if err != nil {
		return nil, err
	}
	ancestors := make(map[id.ID][]*Post, len(lines))
	for postID, line := range lines {
		for _, ancestor := range line {
			if post := shown[ancestor]; post != nil && len(ancestors[postID]) < most {
				ancestors[postID] = append(ancestors[postID], post)
			}
		}
		slices.Reverse(ancestors[postID])
	}
	return ancestors, nil
}

// lineages returns each post's ancestors, the nearest first.
func (s *Service) lineages(ctx context.Context, posts []id.ID, levels int) (map[id.ID][]id.ID, error) {
	if len(posts) == 0 {
		return nil, nil
	}
	links, err := s.deps.Store.LinksAbove(ctx, posts, levels)
	parents := make(map[id.ID]id.ID, len(links))
	for _, link := range links {
		parents[link.PostID] = link.ParentID
	}
	lines := make(map[id.ID][]id.ID, len(posts))
	for _, post := range posts {
		for above := parents[post]; above != "" && len(lines[post]) < levels; above = parents[above] {
			lines[post] = append(lines[post], above)
		}
	}
	return lines, err
}

// Replies returns a page of the answers to each post. The caller has checked that the viewer may see those.
func (s *Service) Replies(ctx context.Context, viewer auth.Viewer, posts []id.ID, request page.Request) (map[id.ID]page.Page[*Post], error) {
	return page.FillEach(ctx, posts, request, s.deps.Store.Replies, page.For(viewer, s.unmuted))
}

// unmuted is Posts, less those of the accounts that the viewer has muted.
func (s *Service) unmuted(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*Post, error) {
	all, err := s.judgeAll(ctx, viewer, ids)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(all, func(_ id.ID, post judged) bool { return post.author.Muting })
	return s.present(ctx, viewer, all, withheld)
}
