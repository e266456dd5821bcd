package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/subgraphs/users/partners"
)

func (a *App) runPartnerTask(ctx context.Context, task control.Partner) (string, error) {
	service, name := a.services.partners, task.Name
	switch {
	case task.Create != nil:
		return showCredentials(service.Create(ctx, name, partners.Kind{FirstParty: task.Create.FirstParty, Public: task.Create.Public}, partners.Terms(task.Create.Terms)))
	case task.Rotate != nil:
		return showCredentials(service.Rotate(ctx, name, *task.Rotate))
	case task.Update != nil:
		return fmt.Sprintf("Updated %s.", name), service.Update(ctx, name, partners.Terms(*task.Update))
	case task.Revoke:
		return fmt.Sprintf("Revoked %s.", name), service.Revoke(ctx, name)
	case task.Publish != nil:
		return a.publish(ctx, name, *task.Publish)
	case task.Withdraw != nil:
		return fmt.Sprintf("Withdrew them from %s.", name), service.Withdraw(ctx, name, task.Withdraw)
	case task.Webhook != nil:
		return a.runWebhookTask(ctx, name, *task.Webhook)
	case task.List != nil && name == "":
		return a.listPartners(ctx, *task.List)
	case task.List != nil:
		return a.listDocuments(ctx, name, *task.List)
	case task.Usage != nil:
		return a.listUsage(ctx, name, *task.Usage)
	default:
		return "", errors.New("the running server does not know this command: use its binary, or stop it")
	}
}

func showCredentials(credentials partners.Credentials, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return control.JSON(credentials)
}

func (a *App) listPartners(ctx context.Context, listing control.Listing) (string, error) {
	type row struct {
		Name      string `json:"name"`
		ClientID  id.ID  `json:"clientId"`
		Kind      string `json:"kind"`
		Status    string `json:"status"`
		Scope     string `json:"scope"`
		Quota     int    `json:"quota"`
		Window    string `json:"window"`
		Public    bool   `json:"public"`
		Redirects string `json:"redirects"`
	}
	all, err := a.services.partners.List(ctx)
	if err != nil {
		return "", err
	}
	rows := make([]row, len(all))
	for i, p := range all {
		rows[i] = row{p.Name, p.ID, "partner", "active", strings.Join(p.Scopes, " "), p.Quota.Points, p.Quota.Window.String(), p.App.Public, strings.Join(p.App.RedirectURIs, " ")}
		if p.FirstParty {
			rows[i].Kind = "first-party"
		}
		if p.Revoked() {
			rows[i].Status = "revoked"
		}
	}
	return control.Table(rows, listing)
}

func (a *App) listDocuments(ctx context.Context, name string, listing control.Listing) (string, error) {
	type row struct {
		ID        string `json:"id"`
		Operation string `json:"operation"`
	}
	partner, err := a.services.partners.Named(ctx, name)
	if err != nil {
		return "", err
	}
	documents, err := a.services.partners.Documents(ctx, partner)
	if err != nil {
		return "", err
	}
	rows := make([]row, len(documents))
	for i, document := range documents {
		rows[i] = row{document.ID, document.Name}
	}
	return control.Table(rows, listing)
}

func (a *App) listUsage(ctx context.Context, name string, listing control.Listing) (string, error) {
	type row struct {
		Day       string `json:"day"`
		Partner   string `json:"partner"`
		Operation string `json:"operation"`
		Requests  int64  `json:"requests"`
		Cost      int64  `json:"cost"`
		Refused   int64  `json:"refused"`
	}
	chosen, err := a.chosenPartners(ctx, name)
	if err != nil {
		return "", err
	}
	usage, err := a.services.partners.Usage(ctx, listing.Days)
	if err != nil {
		return "", err
	}
	var rows []row
	for _, u := range usage {
		if at := slices.IndexFunc(chosen, func(p partners.Partner) bool { return p.ID == u.Partner }); at >= 0 {
			rows = append(rows, row{u.Day, chosen[at].Name, u.Operation, u.Requests, u.Cost, u.Refused})
		}
	}
	return control.Table(rows, listing)
}

// chosenPartners returns the partner with the name or, given none, all.
func (a *App) chosenPartners(ctx context.Context, name string) ([]partners.Partner, error) {
	if name == "" {
		return a.services.partners.List(ctx)
	}
	partner, err := a.services.partners.Named(ctx, name)
	return []partners.Partner{partner}, err
}
