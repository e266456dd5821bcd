package app

import (
	"tidings/internal/id"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/social"
)

func (a *App) linkNotifications(posts *feed.Service, graph *social.Service, accounts *lateUsers, ids *id.Source) *notifications.Service {
	return notifications.New(notifications.Deps{
		Store: a.stores.notifications, Posts: posts, Relations: graph, Devices: accounts,
		Bus: a.stores.bus, IDs: ids, Now: a.Now, Log: a.Log,
		Settings: notifications.Settings{ReplayAge: a.config.Feed.ReplayAge, ReplayEvents: a.config.Feed.ReplayEvents},
	})
}
