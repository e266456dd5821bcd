package notifications

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
)

const reviewBatch = 500

// reviewer logs what becomes of notifications whose acts have not changed. Even a bare change would tell
// of an act that its recipient may not see, so an act is logged only as it comes into view or leaves it.
func (s *Service) reviewer() events.Consumer {
	return events.Consumer{Name: "notifications.review", Concurrency: 8, Handlers: []events.Handler{
		events.On(func(ctx context.Context, _ events.Event, block events.BlockChanged) error {
			return errors.Join(s.eachBy(ctx, block.BlockedID, block.BlockerID, s.review), s.eachBy(ctx, block.BlockerID, block.BlockedID, s.review))
		}),
		events.On(func(ctx context.Context, _ events.Event, follow events.FollowChanged) error {
			return s.eachBy(ctx, follow.FolloweeID, follow.FollowerID, s.review)
		}),
		events.On(func(ctx context.Context, _ events.Event, post events.PostModerated) error {
			return s.reviewPost(ctx, post.PostID, post.AuthorID)
		}),
		events.OnChange(func(ctx context.Context, _ events.Event, user events.UserChanged) error {
			return s.ReviewAccount(ctx, user.UserID)
		}),
		events.On(s.interestsChanged),
	}}
}

// interestsChanged needs no review: a mute is the recipient's own choice, and keeps no secret.
func (s *Service) interestsChanged(ctx context.Context, _ events.Event, interests events.InterestsChanged) error {
	if interests.ListID != "" || interests.SubjectID.Kind() != id.User {
		return nil
	}
	return s.eachBy(ctx, interests.SubjectID, interests.UserID, func(ctx context.Context, acts []Act) error {
		return s.announce(ctx, slices.DeleteFunc(acts, func(a Act) bool { return a.Hidden }))
	})
}

// ReviewAccount tells streams that an account's acts have gone with it, or have come back.
func (s *Service) ReviewAccount(ctx context.Context, account id.ID) error {
	relations, err := s.deps.Relations.Relations(ctx, "", []id.ID{account})
	if err != nil {
		return err
	}
	return s.eachBy(ctx, account, "", func(ctx context.Context, acts []Act) error {
		return s.review(ctx, slices.DeleteFunc(acts, func(a Act) bool { return a.Hidden == relations[account].Absent }))
	})
}

// reviewPost takes each group of reactions to the post as a whole, since it may have any number of acts.
func (s *Service) reviewPost(ctx context.Context, post, author id.ID) error {
	groups, err := s.deps.Store.Acts(ctx, author, []id.ID{reactionsID(author, Like, post), reactionsID(author, Reaction, post), reactionsID(author, Repost, post)}, "", maxActors)
	if err != nil {
		return err
	}
	var known []Act
	for _, acts := range groups {
		if i := slices.IndexFunc(acts, func(a Act) bool { return !a.Hidden }); i >= 0 {
			known = append(known, acts[i])
		}
	}
	return errors.Join(s.announce(ctx, known), s.reviewTold(ctx, post, author))
}

// reviewTold is for the accounts that a post answers, quotes or mentions.
func (s *Service) reviewTold(ctx context.Context, post, author id.ID) error {
	acts, err := s.deps.Store.ActsAbout(ctx, post, author)
	if err != nil {
		return err
	}
	return s.review(ctx, acts)
}

// eachBy visits an actor's acts in batches: those to one recipient, or to all for the empty ID.
func (s *Service) eachBy(ctx context.Context, actor, recipient id.ID, visit func(context.Context, []Act) error) error {
	for after := (Act{}); ; {
		acts, err := s.deps.Store.ActsBy(ctx, actor, recipient, after, reviewBatch)
		if err != nil || len(acts) == 0 {
			return err
		}
		after = acts[len(acts)-1]
		if err := visit(ctx, acts); err != nil || len(acts) < reviewBatch {
			return err
		}
	}
}

// review logs the acts that are no longer as Hidden says. It then judges those again, in case a worker
// with later news looked before they were stored.
func (s *Service) review(ctx context.Context, acts []Act) error {
	for len(acts) > 0 {
		verdicts, err := s.judge(ctx, acts)
		if err != nil {
			return err
		}
		var turned, noticed []Act
		for _, v := range verdicts {
			if v.hidden == v.act.Hidden {
				continue
			}
			v.act.Hidden = v.hidden
			if turned = append(turned, v.act); v.act.Active || v.hidden {
				noticed = append(noticed, v.act)
			}
		}
		if err := s.announce(ctx, noticed); err != nil {
			return err
		}
		if err := s.deps.Store.SetHidden(ctx, turned); err != nil {
			return err
		}
		acts = turned
	}
	return nil
}

// admit logs those of some newly recorded acts that their recipients can see. An undone one that is
// hidden is left for the review of whatever hid it.
func (s *Service) admit(ctx context.Context, acts []Act) error {
	verdicts, err := s.judge(ctx, acts)
	if err != nil {
		return err
	}
	var seen, turned []Act
	for _, v := range verdicts {
		if v.act.Active && v.hidden != v.act.Hidden {
			turned = append(turned, v.act)
		} else if !v.hidden && !v.muted {
			seen = append(seen, v.act)
		}
	}
	return errors.Join(s.announce(ctx, seen), s.review(ctx, turned))
}

type verdict struct {
	act           Act
	hidden, muted bool
}

// judge tells how the acts' recipients stand to them now. An undone act was hidden only if its actor is.
func (s *Service) judge(ctx context.Context, acts []Act) ([]verdict, error) {
	var verdicts []verdict
	for recipient, own := range byRecipient(acts) {
		relations, err := s.deps.Relations.Relations(ctx, recipient, id.Each(own, func(a Act) id.ID { return a.ActorID }))
		if err != nil {
			return nil, err
		}
		var posts map[id.ID]bool
		if theirs := id.Each(own, Act.actorsPost); len(theirs) > 0 {
			if posts, err = s.deps.Posts.Visible(ctx, auth.Viewer{UserID: recipient}, theirs); err != nil {
				return nil, err
			}
		}
		for _, a := range own {
			r, post := relations[a.ActorID], a.actorsPost()
			verdicts = append(verdicts, verdict{a, r.Severed() || a.Active && (!a.stands(r) || post != "" && !posts[post]), r.Muting})
		}
	}
	return verdicts, nil
}

// actorsPost returns the post that the act is about, unless that is the recipient's own.
func (a Act) actorsPost() id.ID {
	if a.Kind.Grouped() {
		return ""
	}
	return a.PostID
}

func byRecipient(acts []Act) map[id.ID][]Act {
	grouped := map[id.ID][]Act{}
	for _, a := range acts {
		grouped[a.RecipientID] = append(grouped[a.RecipientID], a)
	}
	return grouped
}
