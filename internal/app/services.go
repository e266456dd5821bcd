package app

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"tidings/internal/analytics"
	"tidings/internal/auth"
	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/secrets"
	feedresolvers "tidings/resolvers/feed"
	mediaresolvers "tidings/resolvers/media"
	notificationresolvers "tidings/resolvers/notifications"
	searchresolvers "tidings/resolvers/search"
	socialresolvers "tidings/resolvers/social"
	userresolvers "tidings/resolvers/users"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/media"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/push"
	"tidings/subgraphs/notifications/webhooks"
	"tidings/subgraphs/search"
	"tidings/subgraphs/social"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/moderation"
	"tidings/subgraphs/users/partners"
	"tidings/subgraphs/users/personal"
)

// services is every subgraph's rules. They are stateless, so each process links them all, whatever
// its roles, and one asks another with a plain call.
type services struct {
	users         *users.Service
	partners      *partners.Service
	moderation    *moderation.Service
	personal      *personal.Service
	oauth         oauthServices
	tokens        *auth.Tokens
	social        *social.Service
	media         *media.Service
	feed          *feed.Service
	search        *search.Service
	notifications *notifications.Service
	deliveries    *delivery.Service
	push          *push.Service
	webhooks      *webhooks.Service
	analytics     *analytics.Archive
}

// lateUsers stands in for the users service until that has been made.
type lateUsers struct{ *users.Service }

func (a *App) link(ctx context.Context) (*services, error) {
	st, cfg, ids := a.stores, a.config, id.NewSource(a.Now)
	// Services ask one another in circles. These stand in for ones that are made further down.
	accounts, uploads := new(lateUsers), new(struct{ *media.Service })
	var erasures *personal.Service
	standing := standings{accounts}

	tokens := auth.NewTokens(a.secrets.Key(secrets.AccessTokens), cfg.Auth.TokenLifetime, a.Now)
	graph := a.linkSocial(accounts, ids)
	accounts.Service = a.linkUsers(graph, uploads, tokens, ids)
	posts := a.linkFeed(graph, accounts, uploads, ids)
	uploads.Service = a.linkMedia(media.Deps{Posts: posts, Avatars: accounts, Devices: accounts, Absentees: standing.absent, Staff: standing.staff, IDs: ids})
	s := &services{
		users: accounts.Service, social: graph, media: uploads.Service, feed: posts, tokens: tokens,
		partners: partners.New(partners.Deps{Store: st.partners, Usage: st.usage, Ledger: st.quotas, Bus: st.bus, IDs: ids, Now: a.Now, Log: a.Log}),
		search: a.linkSearch(posts, graph, accounts.Service, searchableMedia{posts, uploads.Service, ids, func(ctx context.Context, event events.Event) error {
			return erasures.Notice(ctx, event)
		}}),
		notifications: a.linkNotifications(posts, graph, accounts, ids),
	}
	s.moderation, s.oauth = a.linkModeration(s, ids), a.linkOAuth(s, ids)
	if err := a.linkDeliveries(ctx, s); err != nil {
		return nil, err
	}
	erasures = a.linkPersonal(s)
	s.personal, s.analytics = erasures, a.linkAnalytics()
	return s, nil
}

// schemas returns the executable subgraphs, by the name that is also their role.
func (s *services) schemas() map[string]graphql.ExecutableSchema {
	return map[string]graphql.ExecutableSchema{
		"users": userresolvers.Schema(userresolvers.Services{
			Users: s.users, Moderation: s.moderation, Personal: s.personal,
			Nodes: userresolvers.Nodes{Posts: s.feed.Readable, Media: s.media.Visible, Notifications: s.notifications.Visible},
		}),
		"social":        socialresolvers.Schema(s.social),
		"media":         mediaresolvers.Schema(s.media),
		"feed":          feedresolvers.Schema(s.feed),
		"search":        searchresolvers.Schema(s.search),
		"notifications": notificationresolvers.Schema(s.notifications, s.push),
	}
}

func (s *services) consumers() []events.Consumer {
	return slices.Concat(s.users.Consumers(), s.personalConsumers(), s.social.Consumers(), s.feed.Consumers(), s.media.Consumers(), s.search.Consumers(), s.notifications.Consumers(),
		s.push.Consumers(), s.webhooks.Consumers(), []events.Consumer{s.analytics.Consumer()})
}

func feedSettings(cfg config.Feed) feed.Settings {
	return feed.Settings{
		PushLimit: cfg.PushLimit, PushChunk: cfg.PushChunk, TimelineLength: cfg.TimelineLength,
		ReplayAge: cfg.ReplayAge, ReplayEvents: cfg.ReplayEvents,
	}
}
