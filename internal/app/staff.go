package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/moderation"
)

func (a *App) runAccountTask(ctx context.Context, task control.Account) (string, error) {
	service, operator := a.services.moderation, moderation.Operator()
	switch {
	case task.Create != nil:
		return a.createAccount(ctx, task.Handle, *task.Create)
	case task.Role != nil:
		return a.toAccount(ctx, task.Handle, func(user id.ID) (*moderation.Account, error) {
			return service.SetRole(ctx, operator, user, rank(*task.Role))
		})
	case task.Suspended != nil:
		return a.toAccount(ctx, task.Handle, func(user id.ID) (*moderation.Account, error) {
			return service.SetSuspended(ctx, operator, user, *task.Suspended, "")
		})
	case task.Invite != nil:
		return a.invite(ctx, *task.Invite)
	case task.Invitations != nil:
		return a.listInvitations(ctx, *task.Invitations)
	case task.Uninvite != nil:
		_, err := service.Revoke(ctx, operator, id.ID(strings.TrimSpace(*task.Uninvite)))
		return "Revoked the invitation.", err
	default:
		return "", errors.New("the running server does not know this command: use its binary, or stop it")
	}
}

func rank(typed string) moderation.Rank {
	return moderation.Rank(strings.ToUpper(strings.TrimSpace(typed)))
}

// toAccount acts on the account that has a handle, and says how it then stands.
func (a *App) toAccount(ctx context.Context, handle string, act func(id.ID) (*moderation.Account, error)) (string, error) {
	user, err := a.services.moderation.Find(ctx, handle)
	if err != nil {
		return "", err
	}
	account, err := act(user)
	if err != nil {
		return "", err
	}
	standing := "an active"
	if account.Suspended {
		standing = "a suspended"
	}
	return fmt.Sprintf("%s is now %s %s.", account.Handle, standing, strings.ToLower(string(account.Role))), nil
}

func (a *App) createAccount(ctx context.Context, handle string, task control.NewAccount) (string, error) {
	var created struct {
		ID       id.ID  `json:"id"`
		Handle   string `json:"handle"`
		Role     string `json:"role"`
		Password string `json:"password,omitempty"` // Only one that was generated.
	}
	if task.Password == "" {
		task.Password = rand.Text()
		created.Password = task.Password
	}
	account, err := a.services.moderation.Create(ctx, users.Applicant{Handle: handle, Password: task.Password}, rank(task.Role))
	if err != nil {
		return "", err
	}
	created.ID, created.Handle, created.Role = account.UserID, account.Handle, strings.ToLower(string(account.Role))
	return control.JSON(created)
}

type invitationRow struct {
	ID        id.ID  `json:"id"`
	Uses      int    `json:"uses"`
	Used      int    `json:"used"`
	ExpiresAt string `json:"expiresAt"`
	Revoked   bool   `json:"revoked"`
}

func rowOfInvitation(i *moderation.Invitation) invitationRow {
	return invitationRow{i.ID, i.Uses, i.Used, i.ExpiresAt.Format(time.RFC3339), i.Revoked}
}

func (a *App) invite(ctx context.Context, task control.Invite) (string, error) {
	invitation, code, err := a.services.moderation.Invite(ctx, moderation.Operator(), task.Uses, task.Days, "")
	if err != nil {
		return "", err
	}
	return control.JSON(struct {
		Code string `json:"code"`
		invitationRow
	}{code, rowOfInvitation(invitation)})
}

func (a *App) listInvitations(ctx context.Context, listing control.Listing) (string, error) {
	var rows []invitationRow
	for request := (page.Request{Size: page.MaxSize}); ; {
		invitations, err := a.services.moderation.Invitations(ctx, moderation.Operator(), request)
		if err != nil {
			return "", err
		}
		for _, invitation := range invitations.Nodes() {
			rows, request.After = append(rows, rowOfInvitation(invitation)), string(invitation.ID)
		}
		if !invitations.Info.HasNextPage {
			return control.Table(rows, listing)
		}
	}
}
