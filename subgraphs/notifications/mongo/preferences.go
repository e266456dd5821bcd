package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications"
)

// preferences is all that one user has set.
type preferences struct {
	Kinds map[notifications.Kind]switches `bson:"kinds"`
}

type switches struct {
	NoInbox bool `bson:"noInbox"`
	NoPush  bool `bson:"noPush"`
}

// SetPreference implements notifications.PreferenceStore.
func (s *Store) SetPreference(ctx context.Context, user id.ID, change notifications.PreferenceChange) error {
	set := bson.M{}
	for field, on := range map[string]*bool{"noInbox": change.Inbox, "noPush": change.Push} {
		if on != nil {
			set["kinds."+string(change.Kind)+"."+field] = !*on
		}
	}
	return s.preferences.Update(ctx, mongodb.Update{Filter: bson.M{"_id": user}, Change: bson.M{"$set": set}, Upsert: true})
}

// Preferences implements notifications.PreferenceStore.
func (s *Store) Preferences(ctx context.Context, user id.ID) ([]notifications.Preference, error) {
	stored, _, err := s.preferences.One(ctx, bson.M{"_id": user})
	var set []notifications.Preference
	for kind, off := range stored.Kinds {
		set = append(set, notifications.Preference{Kind: kind, Inbox: !off.NoInbox, Push: !off.NoPush})
	}
	return set, err
}
