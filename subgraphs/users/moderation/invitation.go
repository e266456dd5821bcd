package moderation

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"errors"
	"strings"
	"time"
	"unicode"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/page"
	"tidings/internal/text"
)

const (
	maxUses = 100_000
	maxDays = 366
)

// Invitation lets people sign up to a site that is not open.
type Invitation struct {
	ID         id.ID
	Hash       string // Of its code.
	CreatorID  id.ID  // Empty for a command.
	Uses, Used int
	ExpiresAt  time.Time
	Revoked    bool
}

func (i Invitation) key() id.ID { return i.ID }

// CreatedAt returns when the invitation was made.
func (i Invitation) CreatedAt() time.Time { return i.ID.Time() }

// code returns an invitation's code: 100 bits, too many to guess even from a plain hash. Without a key they are random.
func (s *Service) code(invitation id.ID, key idempotency.Key) string {
	letters := rand.Text()
	if key != "" {
		digest := sha256.Sum256([]byte(s.deps.Users.Derive(invitation, key)))
		letters = base32.StdEncoding.EncodeToString(digest[:])
	}
	return strings.Join([]string{letters[:5], letters[5:10], letters[10:15], letters[15:20]}, "-")
}

// hashCode ignores letter case and all between the characters. No code has 0, 1 or 8, so those are misread letters.
func hashCode(typed string) string {
	code := strings.Join(strings.FieldsFunc(text.Caseless(typed), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	sum := sha256.Sum256([]byte(strings.NewReplacer("0", "o", "1", "i", "8", "b").Replace(code)))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Invite makes an invitation, and returns it with its code, which is not kept.
func (s *Service) Invite(ctx context.Context, viewer auth.Viewer, uses, days int, idempotencyKey string) (*Invitation, string, error) {
	key, err := idempotency.Parse("createInvitation", idempotencyKey)
	if err := cmp.Or(require(viewer, auth.Admin), upTo("uses", uses, maxUses), upTo("days", days, maxDays), err); err != nil {
		return nil, "", err
	}
	invitation := Invitation{ID: s.deps.IDs.New(id.Invitation), CreatorID: viewer.UserID, Uses: uses}
	code := s.code(invitation.ID, key)
	invitation.Hash, invitation.ExpiresAt = hashCode(code), invitation.CreatedAt().AddDate(0, 0, days)
	err = s.deps.Store.AddInvitation(ctx, invitation, key, s.stamp(viewer, Entry{Action: CreateInvitation, InvitationID: invitation.ID}))
	if repeat, ok := errors.AsType[idempotency.RepeatError](err); ok {
		first, err := s.deps.Store.Invitation(ctx, repeat.First)
		return first, s.code(repeat.First, key), err
	}
	return &invitation, code, err
}

func upTo(field string, value, most int) error {
	if value < 1 || value > most {
		return fault.Invalid(field, "%s must be from 1 to %d", field, most)
	}
	return nil
}

// Revoke ends an invitation. The accounts that it has let in stay.
func (s *Service) Revoke(ctx context.Context, viewer auth.Viewer, invitationID id.ID) (*Invitation, error) {
	if err := require(viewer, auth.Admin); err != nil {
		return nil, err
	}
	if _, err := s.deps.Store.RevokeInvitation(ctx, invitationID, s.stamp(viewer, Entry{Action: RevokeInvitation, InvitationID: invitationID})); err != nil {
		return nil, err
	}
	invitation, err := s.deps.Store.Invitation(ctx, invitationID)
	if invitation == nil {
		return nil, cmp.Or(err, errNone("invitationId"))
	}
	return invitation, nil
}

// Invitations returns a page of them all, newest first.
func (s *Service) Invitations(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Invitation], error) {
	if err := require(viewer, auth.Admin); err != nil {
		return page.Page[*Invitation]{}, err
	}
	return list(ctx, request, s.deps.Store.Invitations, func(_ context.Context, invitations []Invitation) (map[id.ID]*Invitation, error) {
		byID := make(map[id.ID]*Invitation, len(invitations))
		for _, invitation := range invitations {
			byID[invitation.ID] = &invitation
		}
		return byID, nil
	})
}
