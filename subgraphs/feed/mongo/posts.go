package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

type post struct {
	ID         id.ID           `bson:"_id"`
	AuthorID   id.ID           `bson:"author"`
	Text       string          `bson:"text,omitempty"`
	Visibility feed.Visibility `bson:"visibility"`
	Hashtags   []string        `bson:"hashtags,omitempty"`
	MentionIDs []id.ID         `bson:"mentions,omitempty"`
	MediaIDs   []id.ID         `bson:"media,omitempty"`
	ReplyTo    reference       `bson:"replyTo"`
	Quote      reference       `bson:"quote"`
	Deleted    bool            `bson:"deleted"`
	TakenDown  bool            `bson:"takenDown,omitempty"`
	Version    int64           `bson:"version"`
}

// reference is the stored form of feed.Reference.
type reference struct {
	PostID   id.ID `bson:"post,omitempty"`
	AuthorID id.ID `bson:"author,omitempty"`
}

func (p post) loaded() *feed.Post {
	return &feed.Post{
		ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, Visibility: p.Visibility, Hashtags: p.Hashtags, MentionIDs: p.MentionIDs,
		MediaIDs: p.MediaIDs, ReplyTo: feed.Reference(p.ReplyTo), Quote: feed.Reference(p.Quote),
		Deleted: p.Deleted, TakenDown: p.TakenDown, Version: p.Version,
	}
}

// entries returns the post's places in lists.
func (p post) entries() []entry {
	place := func(owner id.ID, l list) entry { return newEntry(owner, l, p.ID.Key(), p.ID) }
	entries := []entry{place(p.AuthorID, authored), place(p.AuthorID, activity)}
	for _, channel := range p.loaded().Channels() {
		entries = append(entries, place(channel, activity))
	}
	if p.ReplyTo.PostID != "" {
		entries = append(entries, place(p.ReplyTo.PostID, replies))
		if p.Visibility == feed.Public {
			entries = append(entries, place(p.ReplyTo.PostID, publicReplies))
		}
	}
	return entries
}

// CreatePost implements feed.Store.
func (s *Store) CreatePost(ctx context.Context, p *feed.Post, key string, event events.Event) (stored id.ID, err error) {
	created := post{
		ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, Visibility: p.Visibility, Hashtags: p.Hashtags, MentionIDs: p.MentionIDs,
		MediaIDs: p.MediaIDs, ReplyTo: reference(p.ReplyTo), Quote: reference(p.Quote), Version: 1,
	}
	err = s.Commit(ctx, func(ctx context.Context) (_ []events.Event, err error) {
		if stored, err = s.PostByKey(ctx, p.AuthorID, key); stored != "" || err != nil {
			return nil, err
		}
		stored = p.ID
		if err := s.claim(ctx, created, key); err != nil {
			return nil, err
		}
		if err := s.posts.Insert(ctx, created); err != nil {
			return nil, err
		}
		return []events.Event{event.At(1)}, s.lists.Insert(ctx, created.entries()...)
	})
	return stored, err
}

// DeletePost implements feed.Store.
func (s *Store) DeletePost(ctx context.Context, postID id.ID, event events.Event) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		before, found, err := s.posts.One(ctx, bson.M{"_id": postID, "deleted": false})
		if !found {
			return nil, err
		}
		err = s.posts.Update(ctx, mongodb.Update{Filter: bson.M{"_id": postID}, Change: bson.M{
			"$set": bson.M{"deleted": true}, "$unset": bson.M{"text": "", "hashtags": ""}, "$inc": bson.M{"version": 1},
		}})
		if err != nil {
			return nil, err
		}
		return []events.Event{event.At(before.Version + 1)}, s.unlist(ctx, before.entries()...)
	})
}

// SetTakenDown implements feed.TakeDownStore.
func (s *Store) SetTakenDown(ctx context.Context, postID id.ID, down bool, event events.Event) error {
	filter, change := bson.M{"_id": postID, "deleted": false, "takenDown": bson.M{"$exists": !down}}, "$unset"
	if down {
		change = "$set"
	}
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		changed, found, err := s.posts.Modify(ctx, filter, bson.M{change: bson.M{"takenDown": true}, "$inc": bson.M{"version": 1}})
		if !found {
			return nil, err
		}
		return []events.Event{event.At(changed.Version)}, nil
	})
}

// Posts implements feed.Store.
func (s *Store) Posts(ctx context.Context, ids []id.ID) ([]*feed.Post, error) {
	stored, err := s.posts.Find(ctx, bson.M{"_id": mongodb.In(ids)})
	posts := make([]*feed.Post, len(stored))
	for i, p := range stored {
		posts[i] = p.loaded()
	}
	return posts, err
}

// Scan implements feed.Store.
func (s *Store) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	return s.posts.Scan(ctx, after, limit)
}
