package mongo

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// vote is the stored form of feed.Vote. Its _id is voteKey.
type vote struct {
	PostID   id.ID        `bson:"post"`
	UserID   id.ID        `bson:"user"`
	Choices  feed.Choices `bson:"choices"`
	Position string       `bson:"position"`
}

func voteKey(post, user id.ID) string { return string(post) + "/" + string(user) }

// Vote implements feed.PollStore. It writes one document, which is the voter's own.
func (s *Store) Vote(ctx context.Context, v feed.Vote) (feed.Choices, error) {
	standing, err := s.votes.Upsert(ctx, bson.M{"_id": voteKey(v.PostID, v.UserID)}, bson.M{"$setOnInsert": vote(v)})
	return standing.Choices, err
}

// Turnouts implements feed.PollStore. It counts index keys, so there is no counter to contend for or to drift.
func (s *Store) Turnouts(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Turnout, error) {
	keys := make([]string, len(posts))
	for i, post := range posts {
		keys[i] = voteKey(post, viewer)
	}
	// The viewer's votes come first, so that the counts include them.
	own, err := s.votes.Find(ctx, bson.M{"_id": mongodb.In(keys)})
	if err != nil {
		return nil, err
	}
	type count struct {
		Of     vote `bson:"_id"`
		Voters int  `bson:"voters"`
	}
	counts, err := mongodb.Aggregate[count](ctx, s.votes,
		bson.M{"$match": bson.M{"post": mongodb.In(posts)}},
		bson.M{"$group": bson.M{"_id": bson.D{{Key: "post", Value: "$post"}, {Key: "choices", Value: "$choices"}}, "voters": bson.M{"$sum": 1}}})
	if err != nil {
		return nil, err
	}
	turnouts := map[id.ID]feed.Turnout{}
	for _, v := range own {
		turnouts[v.PostID] = feed.Turnout{Voters: map[feed.Choices]int{}, Viewer: v.Choices}
	}
	for _, c := range counts {
		if turnouts[c.Of.PostID].Voters == nil {
			turnouts[c.Of.PostID] = feed.Turnout{Voters: map[feed.Choices]int{}}
		}
		turnouts[c.Of.PostID].Voters[c.Of.Choices] = c.Voters
	}
	return turnouts, nil
}

// VotesBy implements feed.PollStore.
func (s *Store) VotesBy(ctx context.Context, query page.Query) ([]feed.Vote, error) {
	stored, err := s.votes.Find(ctx, bson.M{"user": query.Owner, "position": bson.M{"$lt": cmp.Or(query.After, mongodb.Top)}},
		options.Find().SetSort(bson.M{"position": -1}).SetLimit(int64(query.Limit)))
	votes := make([]feed.Vote, len(stored))
	for i, v := range stored {
		votes[i] = feed.Vote(v)
	}
	return votes, err
}

// EraseVotes implements feed.PollStore.
func (s *Store) EraseVotes(ctx context.Context, account id.ID) error {
	return s.votes.Delete(ctx, bson.M{"user": account})
}
