package mongo

import (
	"cmp"
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// Nothing here needs a transaction: what leads to the rest is removed last, so a call can be made again.

func referringFields() []string { return []string{"replyTo.author", "quote.author", "mentions"} }

// ReactionsBy implements feed.PersonalStore. Only reactions have a version.
func (s *Store) ReactionsBy(ctx context.Context, query page.Query) ([]feed.Given, error) {
	return s.reactions(ctx,
		bson.M{"member": query.Owner, "version": bson.M{"$exists": true}, "position": bson.M{"$lt": cmp.Or(query.After, mongodb.Top)}},
		options.Find().SetSort(bson.M{"position": -1}).SetLimit(int64(query.Limit)))
}

// ReactionsTo implements feed.PersonalStore.
func (s *Store) ReactionsTo(ctx context.Context, posts []id.ID, limit int) ([]feed.Given, error) {
	return s.reactions(ctx, bson.M{"owner": mongodb.In(posts), "list": mongodb.In([]list{likes, reposts})}, options.Find().SetLimit(int64(limit)))
}

func (s *Store) reactions(ctx context.Context, filter bson.M, opts *options.FindOptionsBuilder) ([]feed.Given, error) {
	entries, err := s.lists.Find(ctx, filter, opts)
	given := make([]feed.Given, len(entries))
	for i, e := range entries {
		given[i] = feed.Given{Reaction: feed.Reaction{Kind: feed.ReactionKind(e.List), PostID: e.Owner, UserID: e.Member, Position: e.Position}, Active: e.Active}
	}
	return given, err
}

// Authored implements feed.PersonalStore.
func (s *Store) Authored(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	return s.posts.IDs(ctx, bson.M{"author": account}, limit)
}

// Referring implements feed.PersonalStore.
func (s *Store) Referring(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	var ways []bson.M
	for _, field := range referringFields() {
		ways = append(ways, bson.M{field: account})
	}
	return s.posts.IDs(ctx, bson.M{"$or": ways}, limit)
}

// EraseReactions implements feed.PersonalStore.
func (s *Store) EraseReactions(ctx context.Context, reactions []feed.Given) error {
	var derived, given []entry
	for _, r := range reactions {
		derived, given = append(derived, newEntry(r.UserID, activity, r.Position, r.PostID)), append(given, reactionEntry(r.Reaction))
	}
	if err := s.eraseEntries(ctx, derived); err != nil {
		return err
	}
	return s.eraseEntries(ctx, given)
}

func (s *Store) eraseEntries(ctx context.Context, entries []entry) error {
	keys := make([]string, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	return s.lists.Delete(ctx, bson.M{"_id": mongodb.In(keys)})
}

// Detach implements feed.PersonalStore.
func (s *Store) Detach(ctx context.Context, account id.ID, ids []id.ID) error {
	posts, err := s.posts.Find(ctx, bson.M{"_id": mongodb.In(ids)})
	if err != nil {
		return err
	}
	var answers []entry
	var updates []mongodb.Update
	for _, p := range posts {
		references := bson.M{}
		if p.ReplyTo.AuthorID == account {
			references["replyTo"] = reference{PostID: feed.Erased}
			answers = append(answers, newEntry(p.ReplyTo.PostID, replies, p.ID.Key(), p.ID), newEntry(p.ReplyTo.PostID, publicReplies, p.ID.Key(), p.ID))
		}
		if p.Quote.AuthorID == account {
			references["quote"] = reference{PostID: feed.Erased}
		}
		updates = append(updates, mongodb.Update{Filter: bson.M{"_id": p.ID}, Change: bson.M{"$set": references, "$pull": bson.M{"mentions": account}}})
	}
	if err := s.eraseEntries(ctx, answers); err != nil {
		return err
	}
	return s.posts.Update(ctx, updates...)
}

// ErasePosts implements feed.PersonalStore.
func (s *Store) ErasePosts(ctx context.Context, ids []id.ID) error {
	posts, err := s.posts.Find(ctx, bson.M{"_id": mongodb.In(ids)})
	if err != nil {
		return err
	}
	var entries []entry
	var claims []string
	for _, p := range posts {
		entries = append(entries, p.entries()...)
		for _, media := range p.MediaIDs {
			claims = append(claims, mediaClaim+string(media))
		}
	}
	if err := errors.Join(s.eraseEntries(ctx, entries), s.claims.Delete(ctx, bson.M{"_id": mongodb.In(claims)})); err != nil {
		return err
	}
	return s.posts.Delete(ctx, bson.M{"_id": mongodb.In(ids)})
}

// EraseChanges implements feed.PersonalStore.
func (s *Store) EraseChanges(ctx context.Context, actor, post id.ID) error {
	return s.changes.Delete(ctx, bson.M{"actor": actor, "post": post})
}

// EraseAccount implements feed.PersonalStore. It first finishes any append that a dead process left in the head.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	head, _, err := s.head.One(ctx, bson.M{"_id": headID})
	if len(head.Pending) > 0 {
		err = s.publish(ctx, head)
	}
	// Keys are any text, so their range ends where the slash before them is outranked.
	keys := keyClaim(account, "")
	return errors.Join(err,
		s.changes.Delete(ctx, bson.M{"actor": account}),
		s.claims.Delete(ctx, bson.M{"_id": bson.M{"$gt": keys, "$lt": keys[:len(keys)-1] + "0"}}),
		s.pulled.Delete(ctx, bson.M{"_id": account}))
}
