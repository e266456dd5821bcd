package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

type post struct {
	ID             id.ID           `bson:"_id"`
	AuthorID       id.ID           `bson:"author"`
	Text           string          `bson:"text,omitempty"`
	ContentWarning string          `bson:"warning,omitempty"`
	Language       string          `bson:"lang,omitempty"`
	Visibility     feed.Visibility `bson:"visibility"`
	ListID         id.ID           `bson:"list,omitempty"`
	ReplyRule      feed.ReplyRule  `bson:"replyRule,omitempty"`
	Poll           *poll           `bson:"poll,omitempty"`
	Edits          int             `bson:"edits,omitempty"`
	EditedAt       *time.Time      `bson:"editedAt,omitempty"`
	Hashtags       []string        `bson:"hashtags,omitempty"`
	MentionIDs     []id.ID         `bson:"mentions,omitempty"`
	MediaIDs       []id.ID         `bson:"media,omitempty"`
	ReplyTo        reference       `bson:"replyTo"`
	Quote          reference       `bson:"quote"`
	Deleted        bool            `bson:"deleted"`
	TakenDown      bool            `bson:"takenDown,omitempty"`
	Version        int64           `bson:"version"`
}

// poll is the stored form of feed.Poll.
type poll struct {
	Options  []string  `bson:"options"`
	Multiple bool      `bson:"multiple"`
	EndsAt   time.Time `bson:"endsAt"`
}

// reference is the stored form of feed.Reference.
type reference struct {
	PostID   id.ID `bson:"post,omitempty"`
	AuthorID id.ID `bson:"author,omitempty"`
	// Erased says that a reply's parent has been. PostID is then only what the reply hangs from, if anything.
	Erased bool `bson:"erased,omitempty"`
}

func (r reference) loaded() feed.Reference {
	if r.Erased {
		return feed.Reference{PostID: feed.Erased}
	}
	return feed.Reference{PostID: r.PostID, AuthorID: r.AuthorID}
}

func (p post) loaded() *feed.Post {
	return &feed.Post{
		ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, ContentWarning: p.ContentWarning, Language: p.Language,
		Visibility: p.Visibility, ListID: p.ListID, ReplyRule: p.ReplyRule, Hashtags: p.Hashtags, MentionIDs: p.MentionIDs,
		MediaIDs: p.MediaIDs, Poll: (*feed.Poll)(p.Poll), ReplyTo: p.ReplyTo.loaded(), Quote: p.Quote.loaded(),
		Edits: p.Edits, EditedAt: p.EditedAt, Deleted: p.Deleted, TakenDown: p.TakenDown, Version: p.Version,
	}
}

// entries returns the post's places in lists.
func (p post) entries() []entry {
	place := func(owner id.ID, l list) entry { return newEntry(owner, l, p.ID.Key(), p.ID) }
	entries := append(channelEntries(p.loaded()), place(p.AuthorID, authored), place(p.AuthorID, activity))
	if p.ReplyTo.PostID != "" && !p.ReplyTo.Erased {
		entries = append(entries, place(p.ReplyTo.PostID, replies))
		if p.Visibility == feed.Public {
			entries = append(entries, place(p.ReplyTo.PostID, publicReplies))
		}
	}
	return entries
}

func channelEntries(p *feed.Post) (entries []entry) {
	for _, channel := range p.Channels() {
		entries = append(entries, newEntry(channel, activity, p.ID.Key(), p.ID))
	}
	return entries
}

// CreatePost implements feed.Store.
func (s *Store) CreatePost(ctx context.Context, p *feed.Post, key string, event events.Event) (stored id.ID, err error) {
	created := post{
		ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, ContentWarning: p.ContentWarning, Language: p.Language,
		Visibility: p.Visibility, ListID: p.ListID, ReplyRule: p.ReplyRule, Hashtags: p.Hashtags, MentionIDs: p.MentionIDs,
		MediaIDs: p.MediaIDs, Poll: (*poll)(p.Poll), Version: 1,
		ReplyTo: reference{PostID: p.ReplyTo.PostID, AuthorID: p.ReplyTo.AuthorID}, Quote: reference{PostID: p.Quote.PostID, AuthorID: p.Quote.AuthorID},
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
		return []events.Event{event.At(1)}, s.enlist(ctx, created)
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
			"$set": bson.M{"deleted": true}, "$unset": bson.M{"text": "", "warning": "", "lang": "", "hashtags": "", "poll": ""}, "$inc": bson.M{"version": 1},
		}})
		if err == nil && before.Edits > 0 {
			err = s.versions.Delete(ctx, bson.M{"post": postID})
		}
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
