package mongo

import (
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications"
)

// EraseAccount implements notifications.PersonalStore. The acts go last, so that a call that is cut
// short finds them again.
func (s *Store) EraseAccount(ctx context.Context, account id.ID, limit int) (more bool, err error) {
	acts, err := s.acts.Find(ctx, bson.M{"$or": []bson.M{{"actor": account}, {"recipient": account}}}, options.Find().SetLimit(int64(limit)))
	if err != nil {
		return false, err
	}
	if len(acts) == 0 {
		received, own := bson.M{"recipient": account}, bson.M{"_id": account}
		return false, errors.Join(s.inbox.Delete(ctx, received), s.changes.Delete(ctx, received),
			s.marks.Delete(ctx, own), s.heads.Delete(ctx, own), s.preferences.Delete(ctx, own))
	}
	var keys, lines []string
	var undone []mongodb.Update
	var shared []notifications.Act // In others' notifications that may have other actors.
	for _, stored := range acts {
		a := notifications.Act(stored)
		key := actKey(a)
		keys = append(keys, key)
		if a.RecipientID != account && a.Kind.Grouped() {
			shared = append(shared, a)
			undone = append(undone, mongodb.Update{Filter: bson.M{"_id": key, "recipient": a.RecipientID}, Change: bson.M{"$set": bson.M{"active": false}}})
		} else {
			lines = append(lines, lineKey(a))
		}
	}
	if err := s.acts.UpdateAll(ctx, undone); err != nil {
		return false, err
	}
	if err := errors.Join(s.relist(ctx, shared), s.inbox.Delete(ctx, bson.M{"_id": mongodb.In(lines)})); err != nil {
		return false, err
	}
	return true, s.acts.Delete(ctx, bson.M{"_id": mongodb.In(keys)})
}

// ForgetPosts implements notifications.PersonalStore.
func (s *Store) ForgetPosts(ctx context.Context, posts []id.ID) error {
	return s.marks.Delete(ctx, bson.M{"_id": mongodb.In(posts)})
}
