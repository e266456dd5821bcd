package mongo

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/notifications"
)

// line is a notification's place in an inbox.
type line struct {
	NotificationID id.ID  `bson:"notification"`
	Position       string `bson:"position"` // Of its latest active act, or empty if it has none.
	Ticket         int64  `bson:"ticket"`
}

func lineKey(a notifications.Act) string {
	return string(a.RecipientID) + "/" + string(a.NotificationID)
}

// relist moves each act's notification to where it now stands. A writer stores its act, takes a
// ticket, and only then reads the latest act. So the reading with the highest ticket has missed no
// earlier writer's act, and a line never gives it up for a lower one's.
func (s *Store) relist(ctx context.Context, acts []notifications.Act) error {
	for _, a := range acts {
		filter := bson.M{"_id": lineKey(a), "recipient": a.RecipientID}
		taken, err := s.inbox.Upsert(ctx, filter, bson.M{
			"$inc":         bson.M{"ticket": 1},
			"$setOnInsert": bson.M{"notification": a.NotificationID, "post": a.PostID, "position": "", "settled": 0},
		})
		if err != nil {
			return err
		}
		latest, err := s.acts.Find(ctx, bson.M{"recipient": a.RecipientID, "notification": a.NotificationID, "active": true}, highest(1))
		if err != nil {
			return err
		}
		var position string
		if len(latest) > 0 {
			position = latest[0].Position
		}
		filter["settled"] = bson.M{"$lt": taken.Ticket}
		if err := s.inbox.Update(ctx, mongodb.Update{Filter: filter, Change: bson.M{"$set": bson.M{"position": position, "settled": taken.Ticket}}}); err != nil {
			return err
		}
	}
	return nil
}

// Inbox implements notifications.Store.
func (s *Store) Inbox(ctx context.Context, query page.Query, above string) ([]page.Entry, error) {
	between := bson.M{"$gt": above, "$lt": cmp.Or(query.After, mongodb.Top)}
	lines, err := s.inbox.Find(ctx, bson.M{"recipient": query.Owner, "position": between}, highest(query.Limit))
	entries := make([]page.Entry, len(lines))
	for i, l := range lines {
		entries[i] = page.Entry{Position: l.Position, ID: l.NotificationID}
	}
	return entries, err
}

func highest(limit int) *options.FindOptionsBuilder {
	return options.Find().SetSort(bson.M{"position": -1}).SetLimit(int64(limit))
}
