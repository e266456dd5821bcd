package search

import (
	"context"
	"strings"
	"unicode/utf8"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/text"
)

// ProfileList is the list of accounts found. A position is a tier's name, a colon and a handle.
const ProfileList page.List = "search-users"

// tier is one stretch of the results, in handle order. No account is in two.
type tier struct {
	name     string
	followed bool
	query    ProfileQuery
}

// FindProfiles returns a page of the accounts that match the query and that the viewer may list.
func (s *Service) FindProfiles(ctx context.Context, viewer auth.Viewer, typed string, request page.Request) (page.Page[id.ID], error) {
	if err := checkQuery(typed); err != nil {
		return page.Page[id.ID]{}, err
	}
	interests, err := s.interests(ctx, viewer)
	if err != nil {
		return page.Page[id.ID]{}, err
	}
	tiers := tiersOf(typed)
	source := func(ctx context.Context, wanted []page.Query) ([][]page.Entry, error) {
		entries, err := s.readTiers(ctx, tiers, interests.Followees, wanted[0])
		return [][]page.Entry{entries}, err
	}
	return s.discreetly(typed, request, func(request page.Request) (page.Page[id.ID], error) {
		return page.Fill(ctx, "", request, source, page.ByID(relation.Listable(s.deps.Graph, viewer.UserID)))
	})
}

func tiersOf(typed string) (tiers []tier) {
	handle, name := parseProfileQuery(typed)
	for _, circle := range []string{"followed-", ""} {
		if handle != "" { // The exact handle sorts before all others that start with it.
			tiers = append(tiers, tier{circle + "handle", circle != "", ProfileQuery{HandlePrefix: handle}})
		}
		if len(name) > 0 {
			tiers = append(tiers, tier{circle + "name", circle != "", ProfileQuery{Phrases: name, NotHandlePrefix: handle}})
		}
	}
	return tiers
}

func (s *Service) readTiers(ctx context.Context, tiers []tier, followees []id.ID, wanted page.Query) ([]page.Entry, error) {
	var entries []page.Entry
	resume, after, _ := strings.Cut(wanted.After, ":")
	for _, t := range tiers {
		if resume != "" && resume != t.name || len(entries) == wanted.Limit {
			continue
		}
		t.query.AfterHandle, t.query.Limit = after, wanted.Limit-len(entries)
		resume, after = "", ""
		if !t.followed {
			t.query.NotAmong = followees
		} else if t.query.Among = followees; len(followees) == 0 {
			continue
		}
		found, err := s.deps.Index.FindProfiles(ctx, t.query)
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			entries = append(entries, page.Entry{Position: t.name + ":" + entry.Position, ID: entry.ID})
		}
	}
	return entries, nil
}

// parseProfileQuery returns the start of a handle, if the query can be one, and the words of a name.
func parseProfileQuery(typed string) (handle string, name []Phrase) {
	folded := fold(text.Handle(typed))
	if !strings.ContainsFunc(folded, func(r rune) bool { return !text.InHandle(r) }) {
		handle = folded
	}
	// Each word may be unfinished, so only the characters of an unspaced script stay together.
	var run Phrase
	for _, term := range terms(folded) {
		if r, _ := utf8.DecodeRuneInString(term); unspaced(r) {
			run = append(run, term)
			continue
		}
		name, run = addPhrase(name, run), nil
		if term != gap {
			name = addPhrase(name, Phrase{term})
		}
	}
	return handle, addPhrase(name, run)
}
