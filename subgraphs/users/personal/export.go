package personal

import (
	"context"
	_ "embed" // For the README.
	"strings"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/users"
)

// archiveFormat is the version of the files and their records. Adding to them does not change it.
const archiveFormat = 1

//go:embed readme.txt
var readme string

type manifest struct {
	Format    int            `json:"format"`
	Site      string         `json:"site"`
	AccountID id.ID          `json:"accountId"`
	CreatedAt time.Time      `json:"createdAt"`
	Records   map[string]int `json:"records"`
}

type profile struct {
	ID               id.ID     `json:"id"`
	CreatedAt        time.Time `json:"createdAt"`
	Handle           string    `json:"handle"`
	DisplayName      string    `json:"displayName"`
	Bio              string    `json:"bio"`
	AvatarID         id.ID     `json:"avatarId,omitempty"`
	Private          bool      `json:"private"`
	Email            string    `json:"email,omitempty"`
	EmailVerified    bool      `json:"emailVerified"`
	TwoFactorEnabled bool      `json:"twoFactorEnabled"`
	Role             auth.Role `json:"role,omitempty"`
}

// session leaves out the resume state, in which a client may have put anything.
type session struct {
	ID          id.ID         `json:"id"`
	CreatedAt   time.Time     `json:"createdAt"`
	RefreshedAt time.Time     `json:"refreshedAt,omitzero"`
	Name        string        `json:"name"`
	ClientID    id.ID         `json:"clientId,omitempty"`
	Scope       auth.Scope    `json:"scope,omitempty"`
	Device      device.Device `json:"device"`
}

// write adds every file to an archive. The manifest comes last, so one that has it is whole.
func (s *Service) write(ctx context.Context, viewer auth.Viewer, u *users.User, made time.Time, w *archive.Writer) error {
	email, err := s.deps.Users.Email(u)
	if err != nil {
		return err
	}
	if err := w.File("README.txt", strings.NewReader(readme)); err != nil {
		return err
	}
	own := profile{u.ID, u.CreatedAt(), u.Handle, u.DisplayName, u.Bio, u.AvatarID, u.Private, email, u.EmailVerified, u.TwoFactor, u.Role}
	if err := archive.Object(w, "profile.json", own); err != nil {
		return err
	}
	for _, part := range append([]Part{s.sessions}, s.deps.Parts...) {
		if err := part(ctx, viewer, w); err != nil {
			return err
		}
	}
	return archive.Object(w, "manifest.json", manifest{archiveFormat, s.deps.BaseURL, u.ID, made.UTC(), w.Records})
}

func (s *Service) sessions(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	return archive.List(w, "sessions.json", archive.Pages(
		func(request page.Request) (page.Page[*users.Session], error) {
			return s.deps.Users.Sessions(ctx, viewer, request)
		},
		func(live []*users.Session) (records []session, _ error) {
			for _, l := range live {
				records = append(records, session{l.ID, l.ID.Time(), l.Refresh.RotatedAt, l.Name, l.ClientID, l.Scope, l.Device})
			}
			return records, nil
		}))
}

func (s *Service) directory(viewer auth.Viewer) archive.Directory {
	return func(ctx context.Context, ids []id.ID) ([]archive.Account, error) {
		found, err := s.deps.Users.Users(ctx, viewer, ids)
		accounts := make([]archive.Account, 0, len(found))
		for _, account := range ids {
			if user := found[account]; user != nil {
				accounts = append(accounts, archive.Account{ID: account, Handle: user.Handle})
			}
		}
		return accounts, err
	}
}
