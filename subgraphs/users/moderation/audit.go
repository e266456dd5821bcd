package moderation

import (
	"context"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// finishWithin bounds work that has to outlast a caller who hangs up.
const finishWithin = 30 * time.Second

// Action is what an Entry records.
type Action string

// The values of the AuditAction enum.
const (
	TakeDownPost     Action = "TAKE_DOWN_POST"
	RestorePost      Action = "RESTORE_POST"
	SuspendAccount   Action = "SUSPEND_ACCOUNT"
	RestoreAccount   Action = "RESTORE_ACCOUNT"
	SetRole          Action = "SET_ROLE"
	CreateAccount    Action = "CREATE_ACCOUNT"
	ResolveReport    Action = "RESOLVE_REPORT"
	DismissReport    Action = "DISMISS_REPORT"
	CreateInvitation Action = "CREATE_INVITATION"
	RevokeInvitation Action = "REVOKE_INVITATION"
)

// Entry is a line of the audit log. It holds nobody's text, so it can outlive the accounts that it
// names. The fields that do not apply to its action are empty.
type Entry struct {
	ID           id.ID
	ActorID      id.ID // Empty for a command.
	Action       Action
	AccountID    id.ID
	PostID       id.ID
	ReportID     id.ID
	InvitationID id.ID
	Role         Rank
	Reason       Reason
}

func (e Entry) key() id.ID { return e.ID }

// Audited is an Entry with those of its accounts that still exist.
type Audited struct {
	Entry
	Actor, Account *Account
}

func (s *Service) stamp(viewer auth.Viewer, entry Entry) Entry {
	entry.ID, entry.ActorID = s.deps.IDs.New(id.AuditEntry), viewer.UserID
	return entry
}

// logged does what cannot share a transaction with its entry. The entry goes first, so a crash or
// an outage can leave it without its action, and never the reverse.
func (s *Service) logged(ctx context.Context, viewer auth.Viewer, entry Entry, act func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finishWithin)
	defer cancel()
	if err := s.deps.Store.Append(ctx, s.stamp(viewer, entry)); err != nil {
		return err
	}
	return act(ctx)
}

// AuditLog returns a page of the log, newest first.
func (s *Service) AuditLog(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Audited], error) {
	if err := require(viewer, auth.Moderator); err != nil {
		return page.Page[*Audited]{}, err
	}
	return list(ctx, request, s.deps.Store.Entries, func(ctx context.Context, entries []Entry) (map[id.ID]*Audited, error) {
		accounts, err := s.accounts(ctx, slices.Concat(
			id.Each(entries, func(e Entry) id.ID { return e.ActorID }), id.Each(entries, func(e Entry) id.ID { return e.AccountID }))...)
		audited := make(map[id.ID]*Audited, len(entries))
		for _, e := range entries {
			audited[e.ID] = &Audited{Entry: e, Actor: summary(accounts[e.ActorID]), Account: summary(accounts[e.AccountID])}
		}
		return audited, err
	})
}
