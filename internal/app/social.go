package app

import (
	"context"
	"net/url"

	"tidings/internal/id"
	"tidings/subgraphs/social"
)

func (a *App) linkSocial(accounts *lateUsers, ids *id.Source) *social.Service {
	deps := social.Deps{
		Store: a.stores.social, Directory: socialDirectory{accounts}, Profiles: standings{accounts}.profiles,
		IDs: ids, Now: a.Now, Allow: a.limits.allow,
	}
	if public, err := url.Parse(a.config.PublicURL); err == nil {
		deps.Host = public.Host
	}
	return social.New(deps)
}

// socialDirectory implements social.Directory.
type socialDirectory struct{ *lateUsers }

func (d socialDirectory) Handles(ctx context.Context, accounts []id.ID) (map[id.ID]string, error) {
	found, err := d.Read(ctx, accounts)
	handles := make(map[id.ID]string, len(found))
	for account, user := range found {
		handles[account] = user.Handle
	}
	return handles, err
}
