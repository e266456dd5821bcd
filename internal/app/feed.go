package app

import (
	"tidings/internal/id"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/social"
)

func (a *App) linkFeed(graph *social.Service, accounts *lateUsers, uploads feed.Uploads, ids *id.Source) *feed.Service {
	st := a.stores
	return feed.New(feed.Deps{
		Store: st.feed, TakeDowns: st.feed.(feed.TakeDownStore), Changes: st.changes, Timelines: st.timelines,
		Graph: graph, Audiences: graph, Directory: accounts, Absentees: standings{accounts}.absent, Uploads: uploads, Devices: accounts,
		Bus: st.bus, IDs: ids, Now: a.Now, Log: a.Log,
		Settings: feedSettings(a.config.Feed), Score: feed.Score,
	})
}
