package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/webhooks"
)

const listedDeliveries = 100

// webhookSite gives webhooks what they need of partners and posts.
type webhookSite struct{ *services }

func (s webhookSite) Viewer(ctx context.Context, client id.ID) (auth.Viewer, error) {
	partner, err := s.partners.Client(ctx, client)
	if partner == nil || partner.App.Public || !partner.Scope().Has(auth.ScopeRead) {
		return auth.Viewer{}, err
	}
	return auth.Viewer{ClientID: partner.ID, Scope: auth.ScopeRead}, nil
}

func (s webhookSite) Post(ctx context.Context, viewer auth.Viewer, postID id.ID) (*webhooks.Post, bool, error) {
	p, removed, err := s.feed.Find(ctx, viewer, postID)
	if p == nil {
		return nil, removed, err
	}
	return &webhooks.Post{
		ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, ContentWarning: p.ContentWarning, Language: p.Language,
		Hashtags: p.Hashtags, MediaIDs: p.MediaIDs, CreatedAt: p.CreatedAt(), EditedAt: p.EditedAt,
	}, false, nil
}

func (a *App) runWebhookTask(ctx context.Context, name string, task control.Webhook) (string, error) {
	partner, err := a.services.partners.Named(ctx, name)
	if err != nil {
		return "", err
	}
	type shown struct {
		URL    string   `json:"url"`
		Kinds  []string `json:"kinds"`
		Secret string   `json:"secret,omitempty"`
	}
	switch service := a.services.webhooks; {
	case task.Set != nil:
		hook, err := service.Set(ctx, partner.ID, webhooks.Change(*task.Set))
		if err != nil {
			return "", err
		}
		return control.JSON(shown{hook.URL, hook.Kinds, hook.Secret})
	case task.Show:
		hook, err := service.Hook(ctx, partner.ID)
		if hook == nil || err != nil {
			return fmt.Sprintf("%s has no webhook.", name), err
		}
		return control.JSON(shown{URL: hook.URL, Kinds: hook.Kinds})
	case task.Remove:
		return fmt.Sprintf("%s has no webhook now.", name), a.services.deliveries.Release(ctx, partner.ID)
	case task.Replay:
		replayed, err := service.Replay(ctx, partner.ID)
		return fmt.Sprintf("Queued %d deliveries again.", replayed), err
	case task.Deliveries != nil:
		return a.listDeliveries(ctx, delivery.Filter{HolderID: partner.ID, State: delivery.State(strings.ToUpper(task.State))}, *task.Deliveries)
	default:
		return "", errors.New("the running server does not know this command: use its binary, or stop it")
	}
}

func (a *App) listDeliveries(ctx context.Context, filter delivery.Filter, listing control.Listing) (string, error) {
	type row struct {
		ID       id.ID          `json:"id"`
		Time     string         `json:"time"`
		Kind     string         `json:"kind"`
		Post     id.ID          `json:"post"`
		State    delivery.State `json:"state"`
		Status   int            `json:"status"`
		Attempts int            `json:"attempts"`
		Reason   string         `json:"reason"`
	}
	records, err := a.services.deliveries.Deliveries(ctx, filter, listedDeliveries)
	if err != nil {
		return "", err
	}
	rows := make([]row, len(records))
	for i, d := range records {
		rows[i] = row{d.ID, d.CreatedAt().Format(time.RFC3339), d.Topic, d.SubjectID, d.State, d.StatusCode, d.Attempts, d.Reason}
	}
	return control.Table(rows, listing)
}
