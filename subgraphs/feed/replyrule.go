package feed

import (
	"cmp"
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
)

// ReplyRule is who may reply anywhere in a thread, besides the author of its first post and those that they mention.
type ReplyRule string

// The values of the ReplyRule enum.
const (
	AnyoneReplies  ReplyRule = "EVERYONE"
	FollowersReply ReplyRule = "FOLLOWERS"
	FollowedReply  ReplyRule = "FOLLOWED"
	MentionedReply ReplyRule = "MENTIONED"
)

func (r ReplyRule) restricts() bool { return r != "" && r != AnyoneReplies }

// WhoCanReply returns the rule of the post's thread.
func (p *Post) WhoCanReply() ReplyRule { return cmp.Or(p.ReplyRule, AnyoneReplies) }

// CanReply tells which of the posts, which the viewer may see, they may answer.
func (s *Service) CanReply(ctx context.Context, viewer auth.Viewer, posts []*Post) (map[id.ID]bool, error) {
	if viewer.UserID == "" {
		return nil, nil
	}
	ruled := idsWhere(posts, func(p *Post) bool { return p.ReplyRule.restricts() })
	lines, err := s.lineages(ctx, ruled, wholeThread)
	if err != nil {
		return nil, err
	}
	first := func(post id.ID) id.ID { return append([]id.ID{post}, lines[post]...)[len(lines[post])] }
	firsts, err := s.judgeAll(ctx, viewer, id.Each(ruled, first))
	if err != nil {
		return nil, err
	}
	allowed := make(map[id.ID]bool, len(posts))
	for _, post := range posts {
		allowed[post.ID] = !post.TakenDown && (!post.ReplyRule.restricts() || firsts[first(post.ID)].admits(viewer.UserID, post))
	}
	return allowed, nil
}

// admits applies the rule of a thread's first post, deleted or not, to an answer to parent.
func (j judged) admits(viewer id.ID, parent *Post) bool {
	if j.Post == nil || j.ReplyTo.PostID != "" {
		return true // The rule's author has been erased.
	}
	return !j.author.Blocked() && (viewer == j.AuthorID ||
		j.ReplyRule == FollowersReply && j.author.Following ||
		j.ReplyRule == FollowedReply && j.author.FollowedBy ||
		slices.Contains(j.MentionIDs, viewer) ||
		parent.AuthorID == j.AuthorID && slices.Contains(parent.MentionIDs, viewer))
}
