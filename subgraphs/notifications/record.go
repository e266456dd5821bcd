package notifications

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/oklog/ulid/v2"

	"tidings/internal/events"
	"tidings/internal/id"
)

const maxMentions = 50

// Consumers turn events into acts, and into changes for streams.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{{
		Name: "notifications.record", Concurrency: 16,
		Handlers: []events.Handler{
			events.On(s.followChanged),
			events.On(s.requestChanged),
			events.OnlyIf(concernsOthers, s.postChanged),
			events.On(func(ctx context.Context, event events.Event, like events.LikeChanged) error {
				return s.reactionChanged(ctx, event, Like, events.Reaction(like))
			}),
			events.On(func(ctx context.Context, event events.Event, emoji events.EmojiChanged) error {
				return s.reactionChanged(ctx, event, Reaction, events.Reaction(emoji))
			}),
			events.On(func(ctx context.Context, event events.Event, repost events.RepostChanged) error {
				return s.reactionChanged(ctx, event, Repost, events.Reaction(repost))
			}),
		},
	}, s.reviewer()}
}

// followChanged does not group follows: with no post to end it, the group would grow for ever.
func (s *Service) followChanged(ctx context.Context, event events.Event, follow events.FollowChanged) error {
	acts := []Act{between(follow.FollowerID, follow.FolloweeID, Follow, follow.Active, event)}
	if follow.Accepted {
		acts = append(acts,
			between(follow.FollowerID, follow.FolloweeID, FollowRequest, false, event),
			between(follow.FolloweeID, follow.FollowerID, FollowAccepted, true, event))
	}
	return s.record(ctx, acts...)
}

func (s *Service) requestChanged(ctx context.Context, event events.Event, request events.FollowRequestChanged) error {
	return s.record(ctx, between(request.FollowerID, request.FolloweeID, FollowRequest, request.Active, event))
}

// between returns an act that is about no post, and is a notification of its own.
func between(actor, recipient id.ID, kind Kind, active bool, event events.Event) Act {
	return Act{
		NotificationID: groupID(recipient, strings.ToLower(string(kind)), actor),
		RecipientID:    recipient, ActorID: actor,
		Kind: kind, Active: active, Version: event.Version,
	}
}

func (s *Service) reactionChanged(ctx context.Context, event events.Event, kind Kind, reaction events.Reaction) error {
	return s.record(ctx, Act{
		NotificationID: reactionsID(reaction.AuthorID, kind, reaction.PostID),
		RecipientID:    reaction.AuthorID, ActorID: reaction.UserID,
		Kind: kind, PostID: reaction.PostID, Active: reaction.Active, Version: event.Version,
	})
}

// concernsOthers is false for most posts: those that are new, and answer, quote and mention nobody.
func concernsOthers(_ events.Event, post events.PostChanged) bool {
	return post.Deleted || post.Edited || post.ReplyToAuthorID != "" || post.QuoteAuthorID != "" || len(post.MentionIDs) > 0
}

func (s *Service) postChanged(ctx context.Context, event events.Event, post events.PostChanged) error {
	if post.Deleted {
		if err := s.reviewPost(ctx, post.PostID, post.AuthorID); err != nil {
			return err
		}
		return s.deps.Store.RemovePost(ctx, post.PostID)
	}
	if post.Edited { // It may have dropped a mention that let someone see it.
		if err := s.reviewTold(ctx, post.PostID, post.AuthorID); err != nil {
			return err
		}
	}
	var acts []Act
	tell := func(recipient id.ID, kind Kind) {
		if recipient != "" && !slices.ContainsFunc(acts, func(a Act) bool { return a.RecipientID == recipient }) {
			acts = append(acts, Act{
				NotificationID: groupID(recipient, "post", post.PostID),
				RecipientID:    recipient, ActorID: post.AuthorID,
				Kind: kind, PostID: post.PostID, Active: true, Version: event.Version,
			})
		}
	}
	tell(post.ReplyToAuthorID, Reply)
	tell(post.QuoteAuthorID, Quote)
	for _, mentioned := range post.MentionIDs[:min(len(post.MentionIDs), maxMentions)] {
		tell(mentioned, Mention)
	}
	// A post may be a secret from the start, and a review must never find its act without Hidden.
	verdicts, err := s.judge(ctx, acts)
	if err != nil {
		return err
	}
	for i, v := range verdicts {
		acts[i] = v.act
		acts[i].Hidden = v.hidden
	}
	return s.record(ctx, acts...)
}

// record leaves out what accounts do to themselves. An act that is undone and done again returns to
// its first position, so toggling neither moves a notification up nor makes it unread.
func (s *Service) record(ctx context.Context, acts ...Act) error {
	acts = slices.DeleteFunc(acts, func(a Act) bool { return a.ActorID == a.RecipientID })
	if len(acts) == 0 {
		return nil
	}
	if err := s.deps.Store.Record(ctx, acts, s.deps.IDs.Key, s.notified); err != nil {
		return err
	}
	return s.admit(ctx, acts)
}

func (s *Service) notified(a Act) events.Event {
	return events.New(s.deps.IDs, events.Notified{RecipientID: a.RecipientID, NotificationID: a.NotificationID, ActorID: a.ActorID})
}

func reactionsID(author id.ID, kind Kind, post id.ID) id.ID {
	return groupID(author, string(kind), post)
}

// groupID derives a notification's ID from what it is about, so that workers agree on it without
// asking a store. Stored acts depend on it never changing.
func groupID(recipient id.ID, topic string, subject id.ID) id.ID {
	sum := sha256.Sum256([]byte(string(recipient) + " " + topic + " " + string(subject)))
	return id.Of(id.Notification, ulid.ULID(sum[:]).String())
}
