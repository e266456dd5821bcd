package mongo

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// version is what a post said before an edit.
type version struct {
	Key            string    `bson:"_id"` // POST/NUMBER, which sorts by number.
	PostID         id.ID     `bson:"post"`
	Text           string    `bson:"text"`
	ContentWarning string    `bson:"warning,omitempty"`
	Language       string    `bson:"lang,omitempty"`
	CreatedAt      time.Time `bson:"createdAt"`
	IdempotencyKey string    `bson:"key,omitempty"` // Of the edit that replaced it.
}

func versionKey(post id.ID, number int) string { return fmt.Sprintf("%s/%04d", post, number) }

// EditPost implements feed.EditStore. Racing edits conflict on the post, and the loser starts again.
func (s *Store) EditPost(ctx context.Context, postID id.ID, key string, revise feed.Revise) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		stored, found, err := s.posts.One(ctx, bson.M{"_id": postID, "deleted": false})
		if !found {
			return nil, err
		}
		// After the post: each shard is seen as it was when first asked, and this must miss no edit that the post has.
		if key != "" {
			if _, repeated, err := s.versions.One(ctx, bson.M{"post": postID, "key": key}); repeated || err != nil {
				return nil, err
			}
		}
		before := stored.loaded()
		after, event, err := revise(before)
		if after == nil {
			return nil, err
		}
		if err := s.posts.Update(ctx, mongodb.Update{Filter: bson.M{"_id": postID}, Change: rewording(after)}); err != nil {
			return nil, err
		}
		was := before.Current()
		err = s.versions.Insert(ctx, version{versionKey(postID, before.Edits), postID, was.Text, was.ContentWarning, was.Language, was.CreatedAt, key})
		if err != nil {
			return nil, err
		}
		if err := s.unlist(ctx, channelEntries(before)...); err != nil {
			return nil, err
		}
		return []events.Event{event.At(before.Version + 1)}, s.lists.Insert(ctx, channelEntries(after)...)
	})
}

func rewording(p *feed.Post) bson.M {
	set := bson.M{"text": p.Text, "warning": p.ContentWarning, "lang": p.Language, "hashtags": p.Hashtags, "edits": p.Edits, "editedAt": p.EditedAt}
	change := bson.M{"$set": set, "$inc": bson.M{"version": 1}}
	if len(p.MentionIDs) > 0 {
		set["mentions"] = p.MentionIDs
	} else {
		change["$unset"] = bson.M{"mentions": ""} // This keeps it out of their index.
	}
	return change
}

// Versions implements feed.EditStore.
func (s *Store) Versions(ctx context.Context, posts []id.ID) (map[id.ID][]feed.Version, error) {
	stored, err := s.versions.Find(ctx, bson.M{"post": mongodb.In(posts)})
	slices.SortFunc(stored, func(a, b version) int { return strings.Compare(a.Key, b.Key) })
	versions := map[id.ID][]feed.Version{}
	for _, v := range stored {
		versions[v.PostID] = append(versions[v.PostID], feed.Version{Text: v.Text, ContentWarning: v.ContentWarning, Language: v.Language, CreatedAt: v.CreatedAt})
	}
	return versions, err
}
