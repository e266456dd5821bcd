package mongo

import (
	"context"
	"errors"
	"strconv"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// drainBatch keeps each command of trimming and erasing within a call's time limit.
const drainBatch = 200

type ranking struct {
	Key     string    `bson:"_id"` // It starts with the reader, which is the shard key.
	Reader  id.ID     `bson:"reader"`
	Made    time.Time `bson:"made"`
	Format  int       `bson:"format"`
	Starter bool      `bson:"starter,omitempty"`
	Asked   time.Time `bson:"asked"`
	Picks   []pick    `bson:"picks,omitempty"`
}

// pick is the stored form of feed.Pick.
type pick struct {
	Rank     int             `bson:"rank"`
	PostID   id.ID           `bson:"post"`
	AuthorID id.ID           `bson:"author"`
	Reason   feed.ReasonKind `bson:"reason"`
	Subject  id.ID           `bson:"subject,omitempty"`
}

type serving struct {
	Key    string    `bson:"_id"`
	Reader id.ID     `bson:"reader"`
	Post   id.ID     `bson:"post"`
	Author id.ID     `bson:"author"`
	At     time.Time `bson:"at"`
}

func rankingKey(r *feed.Ranking) string {
	return string(r.ReaderID) + "/" + strconv.FormatInt(r.Made.UnixMilli(), 10)
}

func newestRanking() *options.FindOptionsBuilder {
	return options.Find().SetSort(bson.M{"made": -1}).SetLimit(1)
}

// SaveRanking implements feed.RankingStore.
func (s *Store) SaveRanking(ctx context.Context, r *feed.Ranking, keep int) error {
	stored := ranking{Key: rankingKey(r), Reader: r.ReaderID, Made: r.Made, Format: feed.RankingFormat, Starter: r.Starter, Asked: r.Asked}
	for _, p := range r.Picks {
		stored.Picks = append(stored.Picks, pick(p))
	}
	err := s.rankings.Update(ctx, mongodb.Update{Filter: bson.M{"_id": stored.Key, "reader": r.ReaderID}, Change: bson.M{"$setOnInsert": stored}, Upsert: true})
	if err != nil {
		return err
	}
	surplus, err := s.rankings.Find(ctx, bson.M{"reader": r.ReaderID}, newestRanking().SetSkip(int64(keep)).SetProjection(bson.M{"made": 1}))
	if len(surplus) == 0 {
		return err
	}
	return s.rankings.Delete(ctx, bson.M{"reader": r.ReaderID, "made": bson.M{"$lte": surplus[0].Made}})
}

// Ranking implements feed.RankingStore.
func (s *Store) Ranking(ctx context.Context, reader id.ID, upTo time.Time) (*feed.Ranking, error) {
	found, err := s.rankings.Find(ctx, bson.M{"reader": reader, "made": bson.M{"$lte": upTo}, "format": feed.RankingFormat}, newestRanking())
	if len(found) == 0 {
		return nil, err
	}
	r := &feed.Ranking{ReaderID: reader, Made: found[0].Made, Starter: found[0].Starter, Asked: found[0].Asked, Picks: make([]feed.Pick, len(found[0].Picks))}
	for i, p := range found[0].Picks {
		r.Picks[i] = feed.Pick(p)
	}
	return r, nil
}

// UnaskedRankings implements feed.RankingStore.
func (s *Store) UnaskedRankings(ctx context.Context, before time.Time, limit int) ([]*feed.Ranking, error) {
	found, err := s.rankings.Find(ctx, bson.M{"asked": time.Time{}, "made": bson.M{"$lt": before}}, mongodb.First(limit, "made").SetProjection(bson.M{"picks": 0}))
	rankings := make([]*feed.Ranking, len(found))
	for i, r := range found {
		rankings[i] = &feed.Ranking{ReaderID: r.Reader, Made: r.Made, Starter: r.Starter}
	}
	return rankings, err
}

// AskRanking implements feed.RankingStore.
func (s *Store) AskRanking(ctx context.Context, r *feed.Ranking, at time.Time, event events.Event) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		_, found, err := s.rankings.Modify(ctx, bson.M{"_id": rankingKey(r), "reader": r.ReaderID, "asked": r.Asked}, bson.M{"$set": bson.M{"asked": at}})
		if !found {
			return nil, err
		}
		return []events.Event{event.At(1)}, nil
	})
}

// RecordServed implements feed.RankingStore.
func (s *Store) RecordServed(ctx context.Context, reader id.ID, at time.Time, picks []feed.Pick) error {
	updates := make([]mongodb.Update, len(picks))
	for i, p := range picks {
		served := serving{Key: string(reader) + "/" + string(p.PostID), Reader: reader, Post: p.PostID, Author: p.AuthorID, At: at}
		updates[i] = mongodb.Update{Filter: bson.M{"_id": served.Key, "reader": reader}, Change: bson.M{"$setOnInsert": served}, Upsert: true}
	}
	return s.served.UpdateAll(ctx, updates)
}

// Served implements feed.RankingStore.
func (s *Store) Served(ctx context.Context, reader id.ID, posts []id.ID) (map[id.ID]time.Time, error) {
	if len(posts) == 0 {
		return nil, nil
	}
	found, err := s.served.Find(ctx, bson.M{"reader": reader, "post": mongodb.In(posts)})
	times := make(map[id.ID]time.Time, len(found))
	for _, served := range found {
		times[served.Post] = served.At
	}
	return times, err
}

// ServedTo implements feed.RankingStore.
func (s *Store) ServedTo(ctx context.Context, query page.Query) ([]feed.Serving, error) {
	found, err := s.served.Find(ctx, bson.M{"reader": query.Owner, "post": bson.M{"$gt": query.After}}, mongodb.First(query.Limit, "post"))
	servings := make([]feed.Serving, len(found))
	for i, served := range found {
		servings[i] = feed.Serving{PostID: served.Post, At: served.At}
	}
	return servings, err
}

// TrimRankings implements feed.RankingStore.
func (s *Store) TrimRankings(ctx context.Context, made, served time.Time) error {
	return errors.Join(drain(ctx, s.rankings, bson.M{"made": bson.M{"$lt": made}}), drain(ctx, s.served, bson.M{"at": bson.M{"$lt": served}}))
}

// EraseRankings implements feed.RankingStore.
func (s *Store) EraseRankings(ctx context.Context, account id.ID) error {
	return errors.Join(
		s.rankings.Delete(ctx, bson.M{"reader": account}), s.unpick(ctx, "author", account), s.unpick(ctx, "subject", account),
		drain(ctx, s.served, bson.M{"reader": account}), drain(ctx, s.served, bson.M{"author": account}))
}

// unpick takes out of every ranking the picks that have an account in a field.
func (s *Store) unpick(ctx context.Context, field string, account id.ID) error {
	return inBatches(ctx, s.rankings, bson.M{"picks." + field: account}, func(keys []id.ID) error {
		updates := make([]mongodb.Update, len(keys))
		for i, key := range keys {
			updates[i] = mongodb.Update{Filter: bson.M{"_id": key}, Change: bson.M{"$pull": bson.M{"picks": bson.M{field: account}}}}
		}
		return s.rankings.UpdateAll(ctx, updates)
	})
}

func drain[D any](ctx context.Context, c mongodb.Collection[D], filter bson.M) error {
	return inBatches(ctx, c, filter, func(keys []id.ID) error { return c.Delete(ctx, bson.M{"_id": mongodb.In(keys)}) })
}

// inBatches applies a change after which documents no longer match, until none does.
func inBatches[D any](ctx context.Context, c mongodb.Collection[D], filter bson.M, change func(keys []id.ID) error) error {
	for {
		keys, err := c.IDs(ctx, filter, drainBatch)
		if len(keys) == 0 {
			return err
		}
		if err := change(keys); err != nil {
			return err
		}
	}
}
