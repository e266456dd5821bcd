package solr

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/search"
)

// FindPosts implements search.Index.
func (x *Index) FindPosts(ctx context.Context, query search.PostQuery) ([]id.ID, error) {
	s := newSelection(x.site, postKind, "id desc", query.Limit)
	s.wherePhrases(query.Phrases)
	for _, tag := range query.Tags {
		s.where("{!term cache=false f=tags v=$%s}", tag)
	}
	if query.Before != "" {
		s.where("{!frange cache=false u=$%s incu=false}id", string(query.Before))
	}
	hits, err := x.find(ctx, s)
	var posts []id.ID
	for _, h := range hits {
		posts = append(posts, h.ID)
	}
	return posts, err
}

// FindProfiles implements search.Index.
func (x *Index) FindProfiles(ctx context.Context, query search.ProfileQuery) ([]page.Entry, error) {
	s := newSelection(x.site, profileKind, "handle asc, id asc", query.Limit)
	s.wherePhrases(query.Phrases)
	if query.HandlePrefix != "" {
		s.where("{!prefix cache=false f=handle v=$%s}", query.HandlePrefix)
	}
	if query.NotHandlePrefix != "" {
		s.where("{!bool cache=false filter='*:*' must_not='{!prefix f=handle v=$%s}'}", query.NotHandlePrefix)
	}
	if query.AfterHandle != "" {
		s.where("{!frange cache=false l=$%s incl=false}handle", query.AfterHandle)
	}
	hits, err := x.find(ctx, s)
	var entries []page.Entry
	for _, h := range hits {
		entries = append(entries, page.Entry{Position: h.Handle, ID: h.ID})
	}
	return entries, err
}

func (x *Index) find(ctx context.Context, s selection) ([]hit, error) {
	found, err := x.call(ctx, form("select", s.params, readTimeout))
	return found.Response.Docs, err
}

// selection is a query made only of filters, since nothing is ranked.
type selection struct{ params url.Values }

func newSelection(site, kind, order string, limit int) selection {
	s := selection{url.Values{
		"q": {"*:*"}, "sort": {order}, "rows": {strconv.Itoa(limit)}, "fl": {"key,id,handle"},
		"distrib.singlePass": {"true"}, "shards.tolerant": {"false"}, "echoParams": {"none"},
		"expandMacros": {"false"}, // Or ${…} in a value would be syntax.
	}}
	s.where("{!term cache=false f=site v=$%s}", site)
	s.where("{!term cache=false f=kind v=$%s}", kind)
	return s
}

// where adds a filter. The value goes in a parameter of its own, whose name fills the filter's %s, so
// it is never parsed.
func (s selection) where(filter, value string) {
	name := "v" + strconv.Itoa(len(s.params["fq"]))
	s.params.Set(name, value)
	s.params.Add("fq", fmt.Sprintf(filter, name))
}

func (s selection) wherePhrases(phrases []search.Phrase) {
	for _, phrase := range phrases {
		s.where("{!field cache=false f=terms v=$%s}", strings.Join(phrase, " "))
	}
}
