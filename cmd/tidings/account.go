package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"tidings/internal/config"
	"tidings/internal/control"
)

type accountCommands struct {
	Create      accountCreateCommand  `cmd:"" help:"Make an account, even on a closed site. A generated password is shown only now."`
	Role        accountRoleCommand    `cmd:"" help:"Change an account's role."`
	Suspend     accountSuspendCommand `cmd:"" help:"Shut an account out, and hide it with all that it has made."`
	Restore     accountRestoreCommand `cmd:"" help:"End a suspension."`
	Invite      inviteCommand         `cmd:"" help:"Make an invitation. Its code is shown only now."`
	Invitations invitationsCommand    `cmd:"" help:"List the invitations."`
	Uninvite    uninviteCommand       `cmd:"" help:"Revoke an invitation."`
}

// handled is the start of a command on one account.
type handled struct {
	Handle        string `arg:"" help:"The account's handle."`
	config.Config `embed:""`
}

func (h handled) do(ctx context.Context, task control.Account) error {
	task.Handle = h.Handle
	return do(ctx, h.Config, control.Task{Account: &task})
}

type accountCreateCommand struct {
	Handled       handled `embed:""`
	Role          string  `default:"member" help:"member, moderator or admin."`
	PasswordStdin bool    `help:"Read the password from standard input, instead of generating one."`
}

func (c accountCreateCommand) Run(ctx context.Context) error {
	account := control.NewAccount{Role: c.Role}
	if c.PasswordStdin {
		typed, err := readText(os.Stdin)
		if err != nil {
			return err
		}
		if account.Password = strings.TrimRight(typed, "\r\n"); account.Password == "" || strings.ContainsAny(account.Password, "\r\n") {
			return errors.New("standard input must hold the password, on one line")
		}
	}
	return c.Handled.do(ctx, control.Account{Create: &account})
}

type accountRoleCommand struct {
	Handled handled `embed:""`
	Role    string  `arg:"" help:"member, moderator or admin."`
}

func (c accountRoleCommand) Run(ctx context.Context) error {
	return c.Handled.do(ctx, control.Account{Role: &c.Role})
}

type accountSuspendCommand struct {
	Handled handled `embed:""`
}

func (c accountSuspendCommand) Run(ctx context.Context) error {
	return c.Handled.do(ctx, control.Account{Suspended: new(true)})
}

type accountRestoreCommand struct {
	Handled handled `embed:""`
}

func (c accountRestoreCommand) Run(ctx context.Context) error {
	return c.Handled.do(ctx, control.Account{Suspended: new(false)})
}

type inviteCommand struct {
	Uses          int `default:"1" help:"How many accounts it lets in."`
	Days          int `default:"7" help:"How long it lasts."`
	config.Config `embed:""`
}

func (c inviteCommand) Run(ctx context.Context) error {
	return handled{Config: c.Config}.do(ctx, control.Account{Invite: &control.Invite{Uses: c.Uses, Days: c.Days}})
}

type invitationsCommand struct {
	JSON          bool `help:"Print JSON."`
	config.Config `embed:""`
}

func (c invitationsCommand) Run(ctx context.Context) error {
	return handled{Config: c.Config}.do(ctx, control.Account{Invitations: &control.Listing{JSON: c.JSON}})
}

type uninviteCommand struct {
	ID            string `arg:"" help:"The invitation's id, as listed."`
	config.Config `embed:""`
}

func (c uninviteCommand) Run(ctx context.Context) error {
	return handled{Config: c.Config}.do(ctx, control.Account{Uninvite: &c.ID})
}
