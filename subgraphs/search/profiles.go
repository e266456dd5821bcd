package search

import (
	"context"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// ProfileList is the list of accounts found. A position is a tier's name, a colon and a handle.
const ProfileList page.List = "search-users"

// tier is one stretch of the results, in handle order. No account is in two.
type tier struct {
	name  string
	query ProfileQuery
}

// FindProfiles returns a page of the accounts that match the query and that the viewer may list.
func (s *Service) FindProfiles(ctx context.Context, viewer auth.Viewer, typed string, request page.Request) (page.Page[id.ID], error) {
	if err := checkQuery(typed); err != nil {
		return page.Page[id.ID]{}, err
	}
	var tiers []tier
	handle, name := parseProfileQuery(typed)
	if handle != "" { // The exact handle sorts before all others that start with it.
		tiers = append(tiers, tier{"handle", ProfileQuery{HandlePrefix: handle}})
	}
	if len(name) > 0 {
		tiers = append(tiers, tier{"name", ProfileQuery{Phrases: name, NotHandlePrefix: handle}})
	}
	source := func(ctx context.Context, wanted []page.Query) ([][]page.Entry, error) {
		entries, err := s.readTiers(ctx, tiers, wanted[0])
		return [][]page.Entry{entries}, err
	}
	return page.Fill(ctx, "", request, source, page.ByID(relation.Listable(s.deps.Relations, viewer.UserID)))
}

func (s *Service) readTiers(ctx context.Context, tiers []tier, wanted page.Query) ([]page.Entry, error) {
	var entries []page.Entry
	resume, after, _ := strings.Cut(wanted.After, ":")
	for _, t := range tiers {
		if resume != "" && resume != t.name || len(entries) == wanted.Limit {
			continue
		}
		t.query.AfterHandle, t.query.Limit = after, wanted.Limit-len(entries)
		found, err := s.deps.Index.FindProfiles(ctx, t.query)
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			entries = append(entries, page.Entry{Position: t.name + ":" + entry.Position, ID: entry.ID})
		}
		resume, after = "", ""
	}
	return entries, nil
}
