package feed

import (
	"context"
	"slices"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/relation"
)

// Visibility is who may see a post, besides its author.
type Visibility string

// The values of the Visibility enum.
const (
	Public    Visibility = "PUBLIC"
	Followers Visibility = "FOLLOWERS"
	Mentioned Visibility = "MENTIONED"
	Listed    Visibility = "LIST"
)

// verdict is what a viewer may know of a post. Each allows more than the one before.
type verdict int

const (
	hidden   verdict = iota // Nothing: it must look as if it did not exist.
	gone                    // Only that it is no longer there, so that a stream can take it off a screen.
	withheld                // It has been taken down. The viewer, who wrote it, can read it and delete it.
	shown
)

// judge is the one place that decides whether a viewer may see a post. author is how the viewer
// stands to the post's author, and listed whether they are on the list that it is addressed to.
func judge(viewer id.ID, post *Post, author relation.Relation, listed bool) verdict {
	addressed := viewer == post.AuthorID ||
		post.Visibility == Public && !author.Private ||
		(post.Visibility == Public || post.Visibility == Followers) && author.Following ||
		post.Visibility == Listed && listed ||
		slices.Contains(post.MentionIDs, viewer)
	switch {
	case !addressed || author.Blocked():
		return hidden
	case post.Deleted, author.Absent, post.TakenDown && viewer != post.AuthorID:
		return gone
	case post.TakenDown:
		return withheld
	default:
		return shown
	}
}

// judged is a post with one viewer's verdict. The zero value stands for a post that does not exist.
type judged struct {
	*Post
	verdict verdict
	author  relation.Relation
	listed  bool
}

// judgeAll loads posts and judges them. Every read on a viewer's behalf goes through it.
func (s *Service) judgeAll(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]judged, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	posts, err := s.deps.Store.Posts(ctx, ids)
	if err != nil {
		return nil, err
	}
	relations, err := s.deps.Graph.Relations(ctx, viewer.UserID, id.Each(posts, func(p *Post) id.ID { return p.AuthorID }))
	if err != nil {
		return nil, err
	}
	memberships, err := s.memberships(ctx, viewer, posts)
	if err != nil {
		return nil, err
	}
	all := make(map[id.ID]judged, len(posts))
	for _, post := range posts {
		author, listed := relations[post.AuthorID], memberships[post.ListID]
		post.authorIsPrivate = author.Private
		all[post.ID] = judged{post, judge(viewer.UserID, post, author, listed), author, listed}
	}
	return all, nil
}

// memberships tells which of the posts' lists the viewer is on.
func (s *Service) memberships(ctx context.Context, viewer auth.Viewer, posts []*Post) (map[id.ID]bool, error) {
	lists := id.Each(posts, func(p *Post) id.ID { return p.ListID })
	if len(lists) == 0 || viewer.UserID == "" {
		return nil, nil
	}
	return s.deps.Audiences.Memberships(ctx, viewer.UserID, lists)
}

// ListFor returns the list that the post is addressed to, which only its author may know.
func (p *Post) ListFor(viewer auth.Viewer) id.ID {
	if viewer.UserID != p.AuthorID {
		return ""
	}
	return p.ListID
}

// Visible tells which of the posts the viewer may see.
func (s *Service) Visible(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error) {
	return s.atLeast(ctx, viewer, ids, shown)
}

// Readable tells which of the posts Posts would return.
func (s *Service) Readable(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error) {
	return s.atLeast(ctx, viewer, ids, withheld)
}

func (s *Service) atLeast(ctx context.Context, viewer auth.Viewer, ids []id.ID, least verdict) (map[id.ID]bool, error) {
	all, err := s.judgeAll(ctx, viewer, ids)
	visible := make(map[id.ID]bool, len(all))
	for postID, post := range all {
		if post.verdict >= least {
			visible[postID] = true
		}
	}
	return visible, err
}

// Attachments tells how exposed each media's post is. It leaves out media that is attached to none.
func (s *Service) Attachments(ctx context.Context, viewer auth.Viewer, media []id.ID) (map[id.ID]audience.Exposure, error) {
	attached, err := s.deps.Store.Attachments(ctx, media)
	if err != nil {
		return nil, err
	}
	all, err := s.judgeAll(ctx, viewer, id.Each(media, func(m id.ID) id.ID { return attached[m] }))
	if err != nil {
		return nil, err
	}
	exposures := make(map[id.ID]audience.Exposure, len(attached))
	for mediaID, postID := range attached {
		exposures[mediaID] = all[postID].exposure()
	}
	return exposures, nil
}

func (j judged) exposure() audience.Exposure {
	switch {
	case j.Post == nil || j.Deleted:
		return audience.Deleted
	case j.TakenDown:
		return audience.TakenDown
	case j.verdict != shown:
		return audience.Hidden
	case judge("", j.Post, relation.Relation{Private: j.author.Private}, false) != shown:
		return audience.Restricted
	default:
		return audience.Public
	}
}
