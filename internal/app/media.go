package app

import (
	"cmp"
	"fmt"
	"strings"

	"tidings/internal/config"
	"tidings/internal/secrets"
	"tidings/subgraphs/media"
)

func (a *App) findFFmpeg() (media.FFmpeg, error) {
	found, err := media.FindFFmpeg(a.config.Media.FFmpeg)
	if err != nil {
		return found, fmt.Errorf("--media-ffmpeg: %w", err)
	}
	return found, nil
}

// linkMedia completes what the service asks of other subgraphs with its stores and settings.
func (a *App) linkMedia(deps media.Deps) *media.Service {
	cfg := a.config.Media
	deps.Store, deps.Blobs, deps.Bus, deps.Now, deps.Log = a.stores.media, a.stores.blobs, a.stores.bus, a.Now, a.Log
	deps.FFmpeg, deps.Worker = a.ffmpeg, a.config.Has(config.Worker)
	deps.BaseURL, deps.PublicBaseURL = a.baseURL(), strings.TrimRight(cmp.Or(cfg.BaseURL, a.baseURL()), "/")
	deps.URLKey, deps.CacheLifetime = a.secrets.Key(secrets.MediaURLs), cfg.CacheLifetime
	return media.New(deps)
}
