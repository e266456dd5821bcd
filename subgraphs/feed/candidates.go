package feed

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/id"
	"tidings/internal/relation"
)

// popularAt is how many likes and reposts make a post popular. Replies cannot, since its author could write them all.
const popularAt = 3

// candidate is a post that belongs in a reader's feed, at a place that is yet to be decided.
type candidate struct {
	Pick
	Signals
}

// candidates sifts leads, and keeps their order. It leaves out what the reader wrote or has acted on,
// half a conversation, and whatever it can give no reason for.
func (s *Service) candidates(ctx context.Context, v *view, t taste, l leads) (candidates []candidate, _ error) {
	ids := id.Unique(l.posts)
	all, err := s.judgeAll(ctx, v.Viewer, ids)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(all, func(postID id.ID, post judged) bool {
		return post.AuthorID == v.UserID || t.acted[postID] > 0 || !v.wants(post.Post)
	})
	posts, err := s.present(ctx, v.Viewer, all, shown)
	if err != nil {
		return nil, err
	}
	reposts, err := s.latestReposts(ctx, slices.Collect(maps.Keys(posts)), v.reposters, "")
	if err != nil {
		return nil, err
	}
	now := s.deps.Now()
	for _, postID := range ids {
		post, reposter := posts[postID], reposts[postID].ID
		if post == nil || post.ViewerLiked || post.ViewerReposted || post.ReplyTo.PostID != "" && reposter == "" && !v.carries(post) {
			continue
		}
		if c := describe(v, t, l, post, reposter); c.Reason != "" {
			c.Age = now.Sub(post.CreatedAt())
			candidates = append(candidates, c)
		}
	}
	return candidates, nil
}

// describe gathers a post's signals, and gives the most personal reason for it that there is.
func describe(v *view, t taste, l leads, post *Post, reposter id.ID) candidate {
	var followedTag, familiarTag id.ID
	for _, channel := range id.Each(post.Hashtags, relation.TagChannel) {
		if followedTag == "" && v.heeds(channel) {
			followedTag = channel
		}
		if t.tags[channel] > t.tags[familiarTag] {
			familiarTag = channel
		}
	}
	c := candidate{Pick{PostID: post.ID, AuthorID: post.AuthorID}, Signals{
		Likes: post.LikeCount, Reposts: post.RepostCount, Replies: post.ReplyCount,
		FollowsAuthor: v.heeds(post.AuthorID), FollowsTag: followedTag != "",
		AuthorAffinity: t.authors[post.AuthorID], TagAffinity: t.tags[familiarTag],
		Endorsements: len(id.Unique(append([]id.ID{reposter}, l.endorsers[post.ID]...))),
	}}
	switch {
	case c.FollowsAuthor:
		c.Reason = FollowedAuthor
	case !post.IsPublic(): // It has no other way in.
	case reposter != "":
		c.Reason, c.Subject = RepostedByFollowee, reposter
	case l.likers[post.ID] != "":
		c.Reason, c.Subject = LikedByFollowee, l.likers[post.ID]
	case c.FollowsTag:
		c.Reason, c.Subject = FollowedTag, followedTag
	case c.AuthorAffinity > 0:
		c.Reason = FamiliarAuthor
	case c.TagAffinity > 0:
		c.Reason, c.Subject = FamiliarTag, familiarTag
	case l.open[post.ID] && c.Likes+c.Reposts >= popularAt:
		c.Reason = Popular
	case l.open[post.ID]:
		c.Reason = Recent
	}
	return c
}
