package app

import (
	"context"
	"strings"

	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/media"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/moderation"
	moderationmongo "tidings/subgraphs/users/moderation/mongo"
	moderationsqlite "tidings/subgraphs/users/moderation/sqlite"
)

// moderationStores is kept with the accounts.
type moderationStores struct{ moderation.Store }

func (s *moderationStores) openSQLite(ctx context.Context, db *sqlitedb.DB) (err error) {
	s.Store, err = moderationsqlite.Open(ctx, db)
	return err
}

func (s *moderationStores) connectMongo(db *mongodb.DB) { s.Store = moderationmongo.New(db) }

func (a *App) linkModeration(s *services, ids *id.Source) *moderation.Service {
	return moderation.New(moderation.Deps{
		Store: a.stores.moderation, Users: s.users, Posts: reviewablePosts{s.feed}, Photos: reviewablePhotos{s.media},
		Mode: moderation.Mode(strings.ToUpper(a.config.Moderation.SignUps)), IDs: ids, Now: a.Now,
	})
}

// standings tells other subgraphs how accounts stand, from the cached profiles.
type standings struct {
	accounts interface {
		Read(context.Context, []id.ID) (map[id.ID]*users.User, error)
	}
}

func (s standings) profiles(ctx context.Context, ids []id.ID) (map[id.ID]relation.Relation, error) {
	found, err := s.accounts.Read(ctx, ids)
	profiles := map[id.ID]relation.Relation{}
	for _, account := range ids {
		user := found[account]
		absent, private := user == nil || user.Standing != users.Active, user != nil && user.Private
		if absent || private {
			profiles[account] = relation.Relation{Absent: absent, Private: private}
		}
	}
	return profiles, err
}

func (s standings) absent(ctx context.Context, ids []id.ID) (map[id.ID]bool, error) {
	profiles, err := s.profiles(ctx, ids)
	absent := map[id.ID]bool{}
	for account, profile := range profiles {
		if profile.Absent {
			absent[account] = true
		}
	}
	return absent, err
}

func (s standings) staff(ctx context.Context, account id.ID) (bool, error) {
	found, err := s.accounts.Read(ctx, []id.ID{account})
	user := found[account]
	return user != nil && user.Standing == users.Active && moderation.Staff(user.Role), err
}

// reviewablePosts gives moderation its posts, in its own types.
type reviewablePosts struct{ *feed.Service }

func (r reviewablePosts) Review(ctx context.Context, ids []id.ID) (map[id.ID]*moderation.Post, error) {
	stored, err := r.Read(ctx, ids)
	if err != nil {
		return nil, err
	}
	earlier, err := r.EarlierWords(ctx, stored)
	posts := make(map[id.ID]*moderation.Post, len(stored))
	for _, p := range stored {
		if !p.Deleted {
			posts[p.ID] = &moderation.Post{
				ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, MediaIDs: p.MediaIDs, TakenDown: p.TakenDown,
				ContentWarning: p.ContentWarning, PollOptions: p.PollOptions(), EarlierVersions: earlier[p.ID],
			}
		}
	}
	return posts, err
}

// reviewablePhotos gives moderation the rendition that an unknown device gets.
type reviewablePhotos struct{ media *media.Service }

func (r reviewablePhotos) Review(ctx context.Context, reviewer id.ID, ids []id.ID) (map[id.ID]*moderation.Photo, error) {
	found, err := r.media.Review(ctx, reviewer, ids)
	photos := make(map[id.ID]*moderation.Photo, len(found))
	for mediaID, m := range found {
		if best := m.Best(device.Device{}); best != nil {
			photos[mediaID] = &moderation.Photo{URL: best.URL, Width: best.Width, Height: best.Height, AltText: m.AltText}
		}
	}
	return photos, err
}
