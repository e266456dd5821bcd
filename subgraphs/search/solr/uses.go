package solr

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"tidings/internal/id"
	"tidings/subgraphs/search"
)

// use has the fields of configset/uses.xml.
type use struct {
	Key       string   `json:"key"`
	Site      string   `json:"site"`
	Version   string   `json:"version"`
	Author    id.ID    `json:"author"`
	Recipient id.ID    `json:"recipient,omitempty"`
	Post      id.ID    `json:"post"`
	Subjects  []string `json:"subjects,omitempty"`
	At        int64    `json:"at"`
	Lasting   bool     `json:"lasting"`
}

// PutUses implements search.UseIndex. What comes before the ! of a key picks its shard. With each account on
// one, the shards' counts of distinct accounts add up exactly, where Solr would otherwise estimate.
func (x *Index) PutUses(ctx context.Context, uses []search.Use) error {
	return put(ctx, x.uses, uses, func(u search.Use) use {
		return use{
			Key: x.site + ":" + string(u.ActorID) + "!" + u.Key, Site: x.site, Version: stamp(u.Version),
			Author: u.ActorID, Recipient: u.RecipientID, Post: u.PostID, Subjects: u.Subjects, At: u.At.UnixMilli(), Lasting: u.Lasting,
		}
	})
}

// DropUses implements search.UseIndex.
func (x *Index) DropUses(ctx context.Context, actor id.ID) error {
	return x.remove(ctx, x.uses, fmt.Sprintf("author:%q", actor))
}

// SweepUses implements search.UseIndex.
func (x *Index) SweepUses(ctx context.Context, before time.Time) error {
	return x.remove(ctx, x.uses, fmt.Sprintf("+lasting:false +at:[* TO %d}", before.UnixMilli()))
}

// Tally implements search.UseIndex.
func (x *Index) Tally(ctx context.Context, query search.TallyQuery) ([]search.Tally, error) {
	s := newSelection(x.site, 0)
	if query.Since.IsZero() { // Otherwise the time picks fewer, and more cheaply.
		s.where(match("prefix", "subjects"), query.Prefix)
	} else {
		s.where("{!lucene cache=false v=$%s}", fmt.Sprintf("at:[%d TO *]", query.Since.UnixMilli()))
	}
	prefix, err := json.Marshal(query.Prefix)
	if err != nil {
		return nil, err
	}
	// It goes in the body, because with macros off Solr ignores the json.facet parameter.
	facet := fmt.Appendf(nil, `{"facet": {"subjects": {
		"type": "terms", "field": "subjects", "prefix": %s, "limit": %d, "overrequest": %d, "refine": true, "sort": "accounts desc",
		"facet": {"accounts": "unique(author)", "first": "min(post)", "last": "max(post)"}
	}}}`, prefix, query.Limit, 2*query.Limit+50)
	found, err := x.uses.call(ctx, request{path: "select", params: s.params, contentType: "application/json", body: facet, timeout: readTimeout})
	var tallies []search.Tally
	for _, b := range found.Facets.Subjects.Buckets {
		tallies = append(tallies, search.Tally{Subject: b.Val, Accounts: b.Accounts, First: b.First, Last: b.Last})
	}
	return tallies, err
}

type bucket struct {
	Val         string
	Accounts    int
	First, Last id.ID
}
