package app

import (
	"context"
	"errors"
	"net/http"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/subgraphs/media"
	"tidings/subgraphs/media/resumable"
)

func (a *App) resumable(files *media.Service) *resumable.Service {
	return resumable.New(resumable.Deps{
		Store: a.stores.uploads, Blobs: a.stores.blobs, Media: files, BaseURL: a.baseURL(), IDs: id.NewSource(a.Now), Now: a.Now, Log: a.Log,
	})
}

func (a *App) mountUploads(mux *http.ServeMux, limits limits) error {
	tus, err := a.resumable(a.services.media).Handler()
	if err != nil {
		return err
	}
	tus = a.needing(auth.UploadNeed(), tus)
	mux.Handle(resumable.Path+"{$}", a.admitted(limits.guard(tus)))
	mux.Handle(resumable.Path+"{id}", a.admitted(limits.guardChunks(tus)))
	return nil
}

// sweepUploads removes abandoned uploads and unused media, as a worker does at intervals.
func (a *App) sweepUploads(ctx context.Context) error {
	uploads := a.resumable(a.services.media)
	return errors.Join(uploads.Sweep(ctx), a.services.media.Expire(ctx, media.Uses{Avatars: a.avatars, Promised: uploads.ExpiresAt}))
}

// avatars reads the store itself, since the service hides those of suspended accounts.
func (a *App) avatars(ctx context.Context, accounts []id.ID) (avatars []id.ID, err error) {
	found, err := a.stores.users.Users(ctx, accounts)
	for _, user := range found {
		avatars = append(avatars, user.AvatarID)
	}
	return avatars, err
}
