package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/mongodb"
	"tidings/subgraphs/media/resumable"
)

// Uploads implements resumable.Store.
type Uploads struct {
	db      *mongodb.DB
	records mongodb.Collection[record]
	keys    mongodb.Keys
}

// record is the stored form of resumable.Upload.
type record struct {
	ID        id.ID     `bson:"_id"`
	OwnerID   id.ID     `bson:"owner"`
	Size      int64     `bson:"size"`
	Offset    int64     `bson:"received"`
	Parts     []string  `bson:"parts"`
	BusyUntil time.Time `bson:"busyUntil"`
	Done      bool      `bson:"done"`
	ExpiresAt time.Time `bson:"expiresAt"`
	Version   int64     `bson:"version"`
}

// NewUploads returns the uploads in a database, and declares the index by which media expires.
func NewUploads(db *mongodb.DB) Uploads {
	return Uploads{
		db: db, keys: mongodb.DeclareKeys(db, "upload_keys"),
		records: mongodb.Declare[record](db, "uploads", mongodb.Index{"owner", "done", "expiresAt"}, mongodb.Index{"expiresAt"}),
	}
}

// Create implements resumable.Store.
func (s Uploads) Create(ctx context.Context, u resumable.Upload, key idempotency.Key) error {
	return s.db.Transact(ctx, func(ctx context.Context) error {
		if err := s.keys.Claim(ctx, u.OwnerID, key, u.ID); err != nil {
			return err
		}
		return s.records.Insert(ctx, record(u))
	})
}

// Replace implements resumable.Store.
func (s Uploads) Replace(ctx context.Context, u resumable.Upload) (bool, error) {
	_, found, err := s.records.Modify(ctx, bson.M{"_id": u.ID, "version": u.Version - 1}, bson.M{"$set": record(u)})
	return found, err
}

// Delete implements resumable.Store.
func (s Uploads) Delete(ctx context.Context, upload id.ID) error {
	if err := s.keys.Free(ctx, upload); err != nil {
		return err
	}
	return s.records.Delete(ctx, bson.M{"_id": upload})
}

// Upload implements resumable.Store.
func (s Uploads) Upload(ctx context.Context, upload id.ID) (resumable.Upload, bool, error) {
	r, found, err := s.records.One(ctx, bson.M{"_id": upload})
	return resumable.Upload(r), found, err
}

// CountOpen implements resumable.Store.
func (s Uploads) CountOpen(ctx context.Context, owner id.ID, now time.Time) (int, error) {
	count, err := s.records.Count(ctx, bson.M{"owner": owner, "done": false, "expiresAt": bson.M{"$gt": now}})
	return int(count), err
}

// Owned implements resumable.Store.
func (s Uploads) Owned(ctx context.Context, owner id.ID, limit int) ([]id.ID, error) {
	return s.records.IDs(ctx, bson.M{"owner": owner}, limit)
}

// Expired implements resumable.Store.
func (s Uploads) Expired(ctx context.Context, now time.Time, limit int) ([]id.ID, error) {
	return s.records.IDs(ctx, bson.M{"expiresAt": bson.M{"$lte": now}}, limit)
}
