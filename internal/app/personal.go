package app

import (
	"context"
	"errors"
	"net/http"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/secrets"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/users/moderation"
	"tidings/subgraphs/users/personal"
)

// linkPersonal names every owner of an account's data. A new store belongs in both lists.
func (a *App) linkPersonal(s *services) *personal.Service {
	st := a.stores
	posts := feed.Eraser{Feed: s.feed, Timelines: st.timelines, Erasing: func(ctx context.Context, posts, media []id.ID) error {
		return errors.Join(s.notifications.ErasePosts(ctx, posts), s.media.EraseBlobs(ctx, media))
	}}
	return personal.New(personal.Deps{
		Store: st.erasures, Users: s.users, Uploads: s.media,
		Parts:   []personal.Part{s.feed.Export, s.feed.ExportMarkers, s.social.Export, s.notifications.Export, s.push.Export, s.exportReports, s.media.Export, a.mqttSessions().Export},
		Retract: []personal.Step{personal.Once(s.feed.Retract), personal.Once(s.notifications.ReviewAccount)},
		Erase: []personal.Step{
			a.resumable(s.media).Erase, s.media.Erase, posts.Erase,
			// After the posts, or the timelines would be rebuilt with them.
			func(ctx context.Context, account id.ID) (bool, error) {
				return s.social.Erase(ctx, account, st.timelines.Drop)
			},
			s.notifications.Erase, st.search.Erase, personal.Once(s.moderation.Erase), personal.Once(s.oauth.Erase),
			personal.Once(st.resume.Erase), personal.Once(s.deliveries.Erase),
			// ActiveMQ is connected after the services are linked.
			personal.Once(func(ctx context.Context, account id.ID) error { return st.queue.Redact(ctx, account) }),
		},
		Compact: func(ctx context.Context) error {
			return errors.Join(st.search.Compact(ctx), st.eachFile(ctx, (*sqlitedb.DB).Scrub))
		},
		Truncate: func(ctx context.Context) error { return st.eachFile(ctx, (*sqlitedb.DB).Truncate) },
		BaseURL:  a.baseURL(), URLKey: a.secrets.Key(secrets.ExportURLs), Now: a.Now, Log: a.Log,
	})
}

func (s *services) exportReports(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	return archive.List(w, "reports.json", func(string) ([]moderation.Filed, string, error) {
		reports, err := s.moderation.Export(ctx, viewer.UserID)
		return reports, "", err
	})
}

func (s *services) personalConsumers() []events.Consumer { return s.personal.Consumers() }

func (a *App) mountPersonal(mux *http.ServeMux, limits limits) {
	mux.Handle("GET "+personal.Path, a.admitted(limits.guard(a.services.personal)))
}
