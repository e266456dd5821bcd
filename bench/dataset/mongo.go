package dataset

import (
	"context"
	"errors"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/backup"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// bulkOptions join MongoDB's URI. A stage retries for itself, and the driver's way costs a write for each statement.
const bulkOptions = "&retryWrites=false&timeoutMS=120000"

// A restore upserts each like, and counts in transactions. Inserting the same documents takes a fraction of the time.
type (
	likeDocument struct {
		Key      string `bson:"_id"`
		Owner    id.ID  `bson:"owner"`
		List     string `bson:"list"`
		Position string `bson:"position"`
		Member   id.ID  `bson:"member"`
		Active   bool   `bson:"active"`
		Version  int64  `bson:"version"`
	}
	tallyDocument struct {
		Key    id.ID          `bson:"_id"`
		Post   id.ID          `bson:"post"`
		Counts map[string]int `bson:"counts"`
	}
)

// reactInMongo stores the reactions, and every post's counts.
func (l load) reactInMongo(ctx context.Context) error {
	var likes []likeDocument
	var reposts []backup.Reaction
	tallies, byPost := make([]tallyDocument, len(l.posts)), make(map[id.ID]map[string]int, len(l.posts))
	for i, post := range l.posts {
		tallies[i] = tallyDocument{post.ID, post.ID, map[string]int{}}
		if byPost[post.ID] = tallies[i].Counts; post.ReplyToID != "" {
			byPost[post.ReplyToID]["publicReplies"]++
		}
	}
	for _, r := range l.reactions {
		if byPost[r.PostID][r.Kind]++; r.Kind == string(feed.Like) {
			likes = append(likes, likeDocument{fmt.Sprintf("%s/%s/%s", r.PostID, r.Kind, r.AccountID), r.PostID, r.Kind, r.Position, r.AccountID, r.Active, r.Version})
		} else {
			reposts = append(reposts, r)
		}
	}
	if err := stage(ctx, l, "reposts", reposts, loader(l.feed, backup.Reactions)); err != nil {
		return err
	}
	if err := stage(ctx, l, "likes", likes, inserter[likeDocument](l.documents.Collection("lists"))); err != nil {
		return err
	}
	return stage(ctx, l, "counts", tallies, inserter[tallyDocument](l.documents.Collection("tallies")))
}

// inserter returns a function that adds those of some documents that are not there yet.
func inserter[D any](collection *mongo.Collection) func(context.Context, []D) error {
	return func(ctx context.Context, documents []D) error {
		_, err := collection.InsertMany(ctx, documents, options.InsertMany().SetOrdered(false))
		if refusal, ok := errors.AsType[mongo.BulkWriteException](err); ok && refusal.WriteConcernError == nil {
			err = nil
			for _, problem := range refusal.WriteErrors {
				if !mongo.IsDuplicateKeyError(problem.WriteError) {
					return problem
				}
			}
		}
		return err
	}
}
