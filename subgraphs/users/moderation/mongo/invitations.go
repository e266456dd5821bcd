package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/subgraphs/users/moderation"
)

// invitation is the stored form of moderation.Invitation.
type invitation struct {
	ID        id.ID     `bson:"_id"`
	Hash      string    `bson:"hash"`
	CreatorID id.ID     `bson:"creator"`
	Uses      int       `bson:"uses"`
	Used      int       `bson:"used"`
	ExpiresAt time.Time `bson:"expiresAt"`
	Revoked   bool      `bson:"revoked"`
}

func (i invitation) read() moderation.Invitation { return moderation.Invitation(i) }

func orNil(i invitation, found bool, err error) (*moderation.Invitation, error) {
	if !found {
		return nil, err
	}
	return new(i.read()), nil
}

// AddInvitation implements moderation.Store.
func (s *Store) AddInvitation(ctx context.Context, i moderation.Invitation, key idempotency.Key, e moderation.Entry) error {
	_, err := s.logged(ctx, e, func(ctx context.Context) (bool, error) {
		if err := s.keys.Claim(ctx, i.CreatorID, key, i.ID); err != nil {
			return false, err
		}
		return true, s.invitations.Insert(ctx, invitation(i))
	})
	return err
}

// RevokeInvitation implements moderation.Store.
func (s *Store) RevokeInvitation(ctx context.Context, invitationID id.ID, e moderation.Entry) (bool, error) {
	return s.logged(ctx, e, func(ctx context.Context) (bool, error) {
		_, found, err := s.invitations.Modify(ctx, bson.M{"_id": invitationID, "revoked": false}, bson.M{"$set": bson.M{"revoked": true}})
		return found, err
	})
}

// Spend implements moderation.Store.
func (s *Store) Spend(ctx context.Context, hash string, now time.Time) (*moderation.Invitation, error) {
	usable := bson.M{"hash": hash, "revoked": false, "expiresAt": bson.M{"$gt": now}, "$expr": bson.M{"$lt": bson.A{"$used", "$uses"}}}
	return orNil(s.invitations.Modify(ctx, usable, bson.M{"$inc": bson.M{"used": 1}}))
}

// Refund implements moderation.Store.
func (s *Store) Refund(ctx context.Context, invitationID id.ID) error {
	_, _, err := s.invitations.Modify(ctx, bson.M{"_id": invitationID}, bson.M{"$inc": bson.M{"used": -1}})
	return err
}

// Invitation implements moderation.Store.
func (s *Store) Invitation(ctx context.Context, invitationID id.ID) (*moderation.Invitation, error) {
	return orNil(s.invitations.One(ctx, bson.M{"_id": invitationID}))
}

// Invitations implements moderation.Store.
func (s *Store) Invitations(ctx context.Context, below id.ID, limit int) ([]moderation.Invitation, error) {
	return newest(ctx, s.invitations, bson.M{}, below, limit, invitation.read)
}
