package mongo

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// pulledAccount is what timelines lack of one account. One with neither field was written by a
// release that kept no position, and may still be running: it stands for all of them.
type pulledAccount struct {
	ID       id.ID       `bson:"_id"`
	Position string      `bson:"position,omitempty"` // The highest that is pulled.
	Owed     []owedChunk `bson:"owed,omitempty"`
}

type owedChunk struct {
	Key      string `bson:"key"`
	Position string `bson:"position"`
}

// MarkPulled implements feed.ActivityStore.
func (s *Store) MarkPulled(ctx context.Context, account id.ID, position string) error {
	return s.pulled.Update(ctx, mongodb.Update{Filter: bson.M{"_id": account}, Change: bson.M{"$max": bson.M{"position": position}}, Upsert: true})
}

// OweChunk implements feed.ActivityStore. The account stays out of the transaction, or its posts'
// workers would conflict, and one that died would keep it locked.
func (s *Store) OweChunk(ctx context.Context, chunk feed.Chunk, event events.Event) error {
	err := s.pulled.Update(ctx, mongodb.Update{
		Filter: bson.M{"_id": chunk.ActorID}, Change: bson.M{"$addToSet": bson.M{"owed": owedChunk{chunk.Key(), chunk.Position}}}, Upsert: true,
	})
	if err != nil {
		return err
	}
	return s.Commit(ctx, func(context.Context) ([]events.Event, error) { return []events.Event{event.At(1)}, nil })
}

// SettleChunk implements feed.ActivityStore.
func (s *Store) SettleChunk(ctx context.Context, chunk feed.Chunk) error {
	left, found, err := s.pulled.Modify(ctx, bson.M{"_id": chunk.ActorID, "owed.key": chunk.Key()}, bson.M{"$pull": bson.M{"owed": bson.M{"key": chunk.Key()}}})
	if !found || len(left.Owed) > 0 {
		return err
	}
	return s.pulled.Delete(ctx, bson.M{"_id": chunk.ActorID, "owed": bson.A{}, "position": bson.M{"$exists": false}})
}

// Unpushed implements feed.ActivityStore.
func (s *Store) Unpushed(ctx context.Context, accounts []id.ID) (map[id.ID]string, error) {
	found, err := s.pulled.Find(ctx, bson.M{"_id": mongodb.In(accounts)})
	highest := make(map[id.ID]string, len(found))
	for _, account := range found {
		position := account.Position
		for _, chunk := range account.Owed {
			position = max(position, chunk.Position)
		}
		highest[account.ID] = cmp.Or(position, mongodb.Top)
	}
	return highest, err
}
