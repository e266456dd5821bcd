package mongo

import (
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// Nothing here needs a transaction: what leads to the rest is removed last, so a call can be made again.

func referringFields() []string { return []string{"replyTo.author", "quote.author", "mentions"} }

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
			references["replyTo"] = reference{PostID: p.ReplyTo.PostID, Erased: true}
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
	return s.posts.UpdateAll(ctx, updates)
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
	theirs := bson.M{"post": mongodb.In(ids)}
	if err := errors.Join(
		s.eraseEntries(ctx, entries), s.claims.Delete(ctx, bson.M{"_id": mongodb.In(claims)}),
		s.versions.Delete(ctx, theirs), s.votes.Delete(ctx, theirs), s.unlink(ctx, posts),
	); err != nil {
		return err
	}
	if err := s.eraseCounts(ctx, ids); err != nil {
		return err
	}
	return s.posts.Delete(ctx, bson.M{"_id": mongodb.In(ids)})
}
