package mongodb

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/idempotency"
)

// Keys records what each account's idempotency keys have made. As an _id a key stays unique across
// shards, which an index of the things themselves would not.
type Keys struct{ claims Collection[claim] }

type claim struct {
	Key  string `bson:"_id"` // ACCOUNT/KEY
	Made id.ID  `bson:"made"`
}

// DeclareKeys returns the Keys in a collection.
func DeclareKeys(db *DB, name string) Keys { return Keys{Declare[claim](db, name, Index{"made"})} }

func claimOf(account id.ID, key idempotency.Key) string { return string(account) + "/" + string(key) }

// Made returns what a key has made, or the empty ID.
func (k Keys) Made(ctx context.Context, account id.ID, key idempotency.Key) (id.ID, error) {
	c, _, err := k.claims.One(ctx, bson.M{"_id": claimOf(account, key)})
	return c.Made, err
}

// Claim has a key stand for a thing, or gives an idempotency.RepeatError. It needs the transaction
// that makes the thing, in which a race for the key is a conflict.
func (k Keys) Claim(ctx context.Context, account id.ID, key idempotency.Key, made id.ID) error {
	if key == "" {
		return nil
	}
	if err := idempotency.Refuse(k.Made(ctx, account, key)); err != nil {
		return err
	}
	return k.claims.Insert(ctx, claim{Key: claimOf(account, key), Made: made})
}

// Free forgets the keys that made some things.
func (k Keys) Free(ctx context.Context, made ...id.ID) error {
	return k.claims.Delete(ctx, bson.M{"made": In(made)})
}

// Erase forgets an account's keys.
func (k Keys) Erase(ctx context.Context, account id.ID) error {
	return k.claims.Delete(ctx, bson.M{"_id": bson.M{"$gt": claimOf(account, ""), "$lt": claimOf(account, Top)}})
}
