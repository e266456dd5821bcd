package solr

import (
	"context"
	"strings"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/search"
)

// FindPosts implements search.Index.
func (x *Index) FindPosts(ctx context.Context, query search.PostQuery) ([]id.ID, error) {
	s := newSelection(x.site, query.Limit)
	s.where(match("field", "terms"), spaced(query.Phrases)...)
	s.where(not(match("field", "terms")), spaced(query.NotPhrases)...)
	s.where(match("term", "tags"), query.Tags...)
	s.where(not(match("term", "tags")), query.NotTags...)
	s.where(match("terms", "tags"), strings.Join(query.AnyTag, ","))
	s.where(match("terms", "author"), list(query.Authors))
	s.where(not(match("terms", "author")), list(query.NotAuthors))
	s.where("{!frange cache=false l=$%s}id", string(query.From))
	s.where("{!frange cache=false u=$%s incu=false}id", string(query.Before))
	hits, err := x.find(ctx, s, postKind, "id desc")
	var posts []id.ID
	for _, h := range hits {
		posts = append(posts, h.ID)
	}
	return posts, err
}

// FindProfiles implements search.Index.
func (x *Index) FindProfiles(ctx context.Context, query search.ProfileQuery) ([]page.Entry, error) {
	s := newSelection(x.site, query.Limit)
	s.where(match("field", "terms"), spaced(query.Phrases)...)
	s.where(match("prefix", "handle"), query.HandlePrefix)
	s.where(not(match("prefix", "handle")), query.NotHandlePrefix)
	s.where(match("terms", "id"), list(query.Among))
	s.where(not(match("terms", "id")), list(query.NotAmong))
	s.where("{!frange cache=false l=$%s incl=false}handle", query.AfterHandle)
	hits, err := x.find(ctx, s, profileKind, "handle asc, id asc")
	var entries []page.Entry
	for _, h := range hits {
		entries = append(entries, page.Entry{Position: h.Handle, ID: h.ID})
	}
	return entries, err
}

func (x *Index) find(ctx context.Context, s selection, kind, order string) ([]hit, error) {
	s.where(match("term", "kind"), kind)
	s.params.Set("sort", order)
	s.params.Set("fl", "key,id,handle")
	found, err := x.documents.call(ctx, form("select", s.params, readTimeout))
	return found.Response.Docs, err
}

func spaced(phrases []search.Phrase) (texts []string) {
	for _, phrase := range phrases {
		texts = append(texts, strings.Join(phrase, " "))
	}
	return texts
}

// list joins IDs for the terms parser, which splits at commas. Neither a stored ID nor a term has one.
func list(ids []id.ID) string {
	texts := make([]string, len(ids))
	for i, each := range ids {
		texts[i] = string(each)
	}
	return strings.Join(texts, ",")
}
