package mongo

import (
	"context"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// claim gives media or an idempotency key to one post. As an _id it stays unique across shards,
// which an index of the posts would not.
type claim struct {
	Key    string `bson:"_id"`
	PostID id.ID  `bson:"post"`
}

const mediaClaim = "media/"

func keyClaim(author id.ID, key string) string { return "key/" + string(author) + "/" + key }

// claim takes the post's media, and a key that the transaction has found free. A race for that key
// is a write conflict, so a duplicate can only be media.
func (s *Store) claim(ctx context.Context, p post, key string) error {
	var claims []claim
	if key != "" {
		claims = append(claims, claim{Key: keyClaim(p.AuthorID, key), PostID: p.ID})
	}
	for _, media := range p.MediaIDs {
		claims = append(claims, claim{Key: mediaClaim + string(media), PostID: p.ID})
	}
	err := s.claims.Insert(ctx, claims...)
	if mongo.IsDuplicateKeyError(err) {
		return feed.ErrMediaTaken
	}
	return err
}

// PostByKey implements feed.Store.
func (s *Store) PostByKey(ctx context.Context, author id.ID, key string) (id.ID, error) {
	if key == "" {
		return "", nil
	}
	c, _, err := s.claims.One(ctx, bson.M{"_id": keyClaim(author, key)})
	return c.PostID, err
}

// Attachments implements feed.Store.
func (s *Store) Attachments(ctx context.Context, media []id.ID) (map[id.ID]id.ID, error) {
	keys := make([]string, len(media))
	for i, m := range media {
		keys[i] = mediaClaim + string(m)
	}
	claims, err := s.claims.Find(ctx, bson.M{"_id": mongodb.In(keys)})
	posts := make(map[id.ID]id.ID, len(claims))
	for _, c := range claims {
		posts[id.ID(strings.TrimPrefix(c.Key, mediaClaim))] = c.PostID
	}
	return posts, err
}
