package social

import (
	"context"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sheet"
)

// ExportAccounts returns the viewer's follows, blocks or mutes as CSV. The oldest is first, so that an
// import keeps their order. Requests to follow come after the follows.
func (s *Service) ExportAccounts(ctx context.Context, viewer auth.Viewer, kind Edges) (string, error) {
	if err := viewer.Require(); err != nil {
		return "", err
	}
	plain := func(a *Account) (id.ID, []string) { return a.ID, nil }
	header := []string{"handle"}
	var rows, requests [][]string
	var err error
	switch kind {
	case Follows:
		// Requests are read first, so that one accepted meanwhile is not missed.
		if requests, err = exportRows(ctx, s, viewer, s.deps.Store.SentRequests, s.listed, plain); err == nil {
			rows, err = exportRows(ctx, s, viewer, s.deps.Store.Following, s.listed, plain)
		}
	case Blocks:
		rows, err = exportRows(ctx, s, viewer, s.deps.Store.Blocked, s.Accounts, plain)
	case Mutes:
		header = append(header, "reposts only", "until")
		rows, err = exportRows(ctx, s, viewer, s.deps.Store.Muted, s.mutedAccounts, func(m *MutedAccount) (id.ID, []string) {
			until := ""
			if end := m.End.Time(); end != nil {
				until = end.Format(time.RFC3339Nano)
			}
			return m.ID, []string{strconv.FormatBool(m.RepostsOnly), until}
		})
	}
	if err != nil {
		return "", err
	}
	var file strings.Builder
	w := csv.NewWriter(&file)
	w.UseCRLF = true
	err = w.WriteAll(slices.Concat([][]string{header}, rows, requests))
	return file.String(), err
}

// exportRows returns a row for each member of one of the viewer's lists. A page after the first costs what
// a query for it would of the caller's allowance.
func exportRows[T any](
	ctx context.Context, s *Service, viewer auth.Viewer, source page.Source,
	read func(context.Context, auth.Viewer, []id.ID) (map[id.ID]T, error), present func(T) (account id.ID, cells []string),
) (rows [][]string, _ error) {
	request := page.Request{List: "export", Size: page.MaxSize}
	for {
		found, err := page.Fill(ctx, viewer.UserID, request, source, page.For(viewer, read))
		if err != nil {
			return nil, err
		}
		handles, err := s.deps.Directory.Handles(ctx, id.Each(found.Nodes(), func(node T) id.ID {
			account, _ := present(node)
			return account
		}))
		if err != nil {
			return nil, err
		}
		for _, node := range found.Nodes() {
			if account, cells := present(node); handles[account] != "" {
				rows = append(rows, append([]string{sheet.Protect(handles[account])}, cells...))
			}
		}
		if !found.Info.HasNextPage {
			slices.Reverse(rows)
			return rows, nil
		}
		if !s.deps.Allow(ctx) {
			return nil, fault.New(fault.RateLimited, "too many requests: an export counts as one for each %d accounts, so wait a minute", page.MaxSize)
		}
		if request.After, err = request.List.Position("after", found.Info.EndCursor); err != nil {
			return nil, err
		}
	}
}
