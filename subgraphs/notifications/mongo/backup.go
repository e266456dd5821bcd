package mongo

import (
	"context"
	"errors"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/backup"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{
		Archived: []string{"outbox", "acts", "inbox", "marks", "inbox_preferences"},
		LeftOut:  []string{"inbox_heads", "inbox_changes", "listener_leases", "listeners"},
		Tables: []backup.AnyTable{
			s.Table(backup.NotificationsOutbox),
			backup.Table[backup.Act]{Kind: backup.Acts, Load: s.loadActs, Dump: mongodb.Dump(s.acts, func(d act) []backup.Act {
				return []backup.Act{{
					NotificationID: d.NotificationID, RecipientID: d.RecipientID, ActorID: d.ActorID, Kind: string(d.Kind), PostID: d.PostID,
					Position: d.Position, Active: d.Active, Hidden: d.Hidden, Version: d.Version,
				}}
			})},
			mongodb.Some(s.marks, backup.InboxMarkers, func(d mark) []backup.InboxMarker {
				if d.Removed {
					return nil
				}
				return []backup.InboxMarker{{AccountID: d.ID, Position: d.Position}}
			}, func(r backup.InboxMarker) mark { return mark{ID: r.AccountID, Position: r.Position} }),
			mongodb.Some(s.marks, backup.RemovedPosts, func(d mark) []backup.RemovedPost {
				if !d.Removed {
					return nil
				}
				return []backup.RemovedPost{{PostID: d.ID}}
			}, func(r backup.RemovedPost) mark { return mark{ID: r.PostID, Removed: true} }),
			backup.Table[backup.Preference]{
				Kind: backup.Preferences, Dump: mongodb.Dump(mongodb.As[mongodb.Keyed[preferences]](s.preferences), preferenceRecords), Load: s.loadPreferences,
			},
		},
	}
}

func (s *Store) loadActs(ctx context.Context, records []backup.Act) error {
	var acts []mongodb.Keyed[act]
	var lines []mongodb.Update
	for _, r := range records {
		a := notifications.Act(act{r.NotificationID, r.RecipientID, r.ActorID, notifications.Kind(r.Kind), r.PostID, r.Active, r.Version, r.Position, r.Hidden})
		if acts = append(acts, mongodb.Keyed[act]{Key: actKey(a), Document: act(a)}); a.Active {
			lines = append(lines, mongodb.Update{Filter: bson.M{"_id": lineKey(a), "recipient": a.RecipientID}, Upsert: true, Change: bson.M{
				"$max": bson.M{"position": a.Position}, "$setOnInsert": bson.M{"notification": a.NotificationID, "post": a.PostID, "ticket": 0, "settled": 0},
			}})
		}
	}
	return errors.Join(mongodb.As[mongodb.Keyed[act]](s.acts).Put(ctx, acts), s.inbox.UpdateAll(ctx, lines))
}

func preferenceRecords(d mongodb.Keyed[preferences]) []backup.Preference {
	return backup.Map(slices.Sorted(maps.Keys(d.Document.Kinds)), func(kind notifications.Kind) backup.Preference {
		off := d.Document.Kinds[kind]
		return backup.Preference{AccountID: id.ID(d.Key), Kind: string(kind), Inbox: !off.NoInbox, Push: !off.NoPush}
	})
}

func (s *Store) loadPreferences(ctx context.Context, records []backup.Preference) error {
	return s.preferences.UpdateAll(ctx, backup.Map(records, func(r backup.Preference) mongodb.Update {
		return mongodb.Update{Filter: bson.M{"_id": r.AccountID}, Change: bson.M{"$set": bson.M{"kinds." + r.Kind: switches{!r.Inbox, !r.Push}}}, Upsert: true}
	}))
}
