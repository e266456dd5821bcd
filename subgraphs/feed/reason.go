package feed

import (
	"context"
	"slices"

	"tidings/internal/id"
	"tidings/internal/relation"
)

// ReasonKind says how a post came to be in a "for you" feed. It is stored.
type ReasonKind string

// The values of the ForYouReasonKind enum, the most personal first.
const (
	FollowedAuthor     ReasonKind = "FOLLOWED_AUTHOR"
	RepostedByFollowee ReasonKind = "REPOSTED_BY_FOLLOWEE"
	LikedByFollowee    ReasonKind = "LIKED_BY_FOLLOWEE"
	FollowedTag        ReasonKind = "FOLLOWED_TAG"
	FamiliarAuthor     ReasonKind = "FAMILIAR_AUTHOR"
	FamiliarTag        ReasonKind = "FAMILIAR_TAG"
	Popular            ReasonKind = "POPULAR"
	Recent             ReasonKind = "RECENT"
)

// Reason is why a post is in a "for you" feed, as its reader is told.
type Reason struct {
	Kind      ReasonKind
	AccountID id.ID
	Tag       *string
}

// reasons returns, by post, those of the picks' reasons that still hold. So an unfollow or a mute takes
// effect on the next read, and no reason tells of an act that has been undone or an account that has gone.
func (s *Service) reasons(ctx context.Context, v *view, picks []Pick, posts map[id.ID]judged) (map[id.ID]*Reason, error) {
	endorsed, err := s.endorsed(ctx, v, picks)
	if err != nil {
		return nil, err
	}
	reasons := make(map[id.ID]*Reason, len(picks))
	for _, pick := range picks {
		post, reason, holds := posts[pick.PostID], &Reason{Kind: pick.Reason}, true
		switch pick.Reason {
		case FollowedAuthor:
			reason.AccountID, holds = pick.AuthorID, v.heeds(pick.AuthorID)
		case FamiliarAuthor:
			reason.AccountID = pick.AuthorID
		case RepostedByFollowee, LikedByFollowee:
			reason.AccountID, holds = pick.Subject, endorsed[pick.PostID]
		case FollowedTag, FamiliarTag:
			reason.Tag = post.tagOf(pick.Subject)
			holds = reason.Tag != nil && (pick.Reason == FamiliarTag || v.heeds(pick.Subject))
		}
		if holds {
			reasons[pick.PostID] = reason
		}
	}
	return reasons, nil
}

// endorsed tells, by post, which picks are still liked or reposted by their subject, whom the viewer still heeds.
func (s *Service) endorsed(ctx context.Context, v *view, picks []Pick) (map[id.ID]bool, error) {
	var acts []Reaction
	for _, pick := range picks {
		switch {
		case pick.Reason == LikedByFollowee && v.heeds(pick.Subject):
			acts = append(acts, Reaction{Kind: Like, PostID: pick.PostID, UserID: pick.Subject})
		case pick.Reason == RepostedByFollowee && slices.Contains(v.reposters, pick.Subject):
			acts = append(acts, Reaction{Kind: Repost, PostID: pick.PostID, UserID: pick.Subject})
		}
	}
	if len(acts) == 0 {
		return nil, nil
	}
	relations, err := s.deps.Graph.Relations(ctx, v.UserID, id.Each(acts, func(r Reaction) id.ID { return r.UserID }))
	if err != nil {
		return nil, err
	}
	return s.deps.Store.Giving(ctx, slices.DeleteFunc(acts, func(r Reaction) bool { return relations[r.UserID].Severed() }))
}

// tagOf returns the hashtag that has a channel, as the post spells it, or nil if the post has none.
func (p *Post) tagOf(channel id.ID) *string {
	for _, tag := range p.Hashtags {
		if relation.TagChannel(tag) == channel {
			return &tag
		}
	}
	return nil
}
