package feed

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/id"
	"tidings/internal/page"
)

const eraseBatch = 200

// Retract tells open streams that a closed account's newest posts and reposts have gone. They can
// hear of it only while those posts, and the follows that brought them, are still stored.
func (s *Service) Retract(ctx context.Context, account id.ID) error {
	return s.retract(ctx, account, s.deps.Settings.TimelineLength)
}

// Eraser removes what this subgraph holds of closed accounts.
type Eraser struct {
	Feed      *Service
	Timelines Dropper
	// Erasing is told of posts and their media before the rows that lead to them go.
	Erasing func(ctx context.Context, posts, media []id.ID) error
}

// Erase does one batch, and reports whether more may remain.
func (e Eraser) Erase(ctx context.Context, account id.ID) (more bool, err error) {
	store := e.Feed.deps.Store
	if given, err := store.ReactionsBy(ctx, page.Query{Owner: account, Limit: eraseBatch}); err != nil {
		return false, err
	} else if len(given) > 0 {
		return true, store.EraseReactions(ctx, given)
	}
	if referring, err := store.Referring(ctx, account, eraseBatch); err != nil {
		return false, err
	} else if len(referring) > 0 {
		return true, store.Detach(ctx, account, referring)
	}
	if posts, err := store.Authored(ctx, account, eraseBatch); err != nil {
		return false, err
	} else if len(posts) > 0 {
		return true, e.erasePosts(ctx, posts)
	}
	return false, errors.Join(store.EraseVotes(ctx, account), store.EraseRankings(ctx, account), store.EraseChanges(ctx, []id.ID{account}),
		store.EraseAccount(ctx, turnsOf(account)), store.EraseAccount(ctx, withdrawalsOf(account)),
		store.EraseAccount(ctx, account), e.Timelines.Drop(ctx, []id.ID{account}))
}

// erasePosts removes a batch of the reactions to the posts or, once there are none, the posts.
func (e Eraser) erasePosts(ctx context.Context, ids []id.ID) error {
	store := e.Feed.deps.Store
	received, err := store.ReactionsTo(ctx, ids, eraseBatch)
	if err != nil {
		return err
	}
	if len(received) > 0 {
		reposts := slices.DeleteFunc(slices.Clone(received), func(r Given) bool { return r.Kind != Repost })
		for _, reposter := range id.Each(reposts, func(r Given) id.ID { return r.UserID }) {
			if err := e.recall(ctx, reposter, ids); err != nil {
				return err
			}
		}
		return store.EraseReactions(ctx, received)
	}
	posts, err := store.Posts(ctx, ids)
	if err != nil {
		return err
	}
	var media []id.ID
	for _, post := range posts {
		media = append(media, post.MediaIDs...)
	}
	if err := errors.Join(e.Erasing(ctx, ids, media), store.EraseChanges(ctx, ids)); err != nil {
		return err
	}
	return store.ErasePosts(ctx, ids)
}

// recall drops the timelines to which an account's reposts have carried some posts. It then erases all
// those reposts, so that no later batch of reactions has the same timelines dropped again.
func (e Eraser) recall(ctx context.Context, reposter id.ID, posts []id.ID) error {
	store := e.Feed.deps.Store
	standing, err := store.LatestReposts(ctx, posts, []id.ID{reposter}, "")
	if err != nil {
		return err
	}
	if err := e.dropAudience(ctx, reposter); err != nil {
		return err
	}
	var reposts []Given
	for post, repost := range standing {
		reposts = append(reposts, Given{Reaction{Kind: Repost, PostID: post, UserID: reposter, Position: repost.Position}, true})
	}
	if len(reposts) == 0 {
		return nil
	}
	return store.EraseReactions(ctx, reposts)
}

// dropAudience drops an account's timeline and its followers'.
func (e Eraser) dropAudience(ctx context.Context, account id.ID) error {
	for query := (page.Query{Owner: account, Limit: reposterBatch}); ; {
		followers, err := e.Feed.deps.Graph.FollowersOf(ctx, query)
		if err = errors.Join(err, e.Timelines.Drop(ctx, append(page.IDs(followers), account))); err != nil || len(followers) < query.Limit {
			return err
		}
		query.After = followers[len(followers)-1].Position
	}
}
