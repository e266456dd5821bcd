package moderation

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
	"unicode"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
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

// newCode returns 100 random bits, too many to guess even from a plain hash.
func newCode() string {
	letters := rand.Text()
	return strings.Join([]string{letters[:5], letters[5:10], letters[10:15], letters[15:20]}, "-")
}

// hashCode ignores letter case and all between the characters. No code has 0, 1 or 8, so those are misread letters.
func hashCode(typed string) string {
	code := strings.Join(strings.FieldsFunc(text.Caseless(typed), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	sum := sha256.Sum256([]byte(strings.NewReplacer("0", "o", "1", "i", "8", "b").Replace(code)))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Invite makes an invitation, and returns it with its code, which is not kept.
func (s *Service) Invite(ctx context.Context, viewer auth.Viewer, uses, days int) (*Invitation, string, error) {
	if err := cmp.Or(require(viewer, auth.Admin), upTo("uses", uses, maxUses), upTo("days", days, maxDays)); err != nil {
		return nil, "", err
	}
	code := newCode()
	invitation := Invitation{ID: s.deps.IDs.New(id.Invitation), Hash: hashCode(code), CreatorID: viewer.UserID, Uses: uses}
	invitation.ExpiresAt = invitation.CreatedAt().AddDate(0, 0, days)
	return &invitation, code, s.deps.Store.AddInvitation(ctx, invitation, s.stamp(viewer, Entry{Action: CreateInvitation, InvitationID: invitation.ID}))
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
