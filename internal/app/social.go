package app

import (
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

func (a *App) linkSocial(accounts *lateUsers, ids *id.Source) *social.Service {
	return social.New(social.Deps{Store: a.stores.social, Directory: accounts, Profiles: standings{accounts}.profiles, IDs: ids, Now: a.Now})
}
