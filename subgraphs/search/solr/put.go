package solr

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"tidings/internal/id"
	"tidings/subgraphs/search"
)

// The kinds of document.
const (
	postKind    = "post"
	profileKind = "profile"
)

// document has the fields of configset/documents.xml.
type document struct {
	Key     string   `json:"key"`
	Site    string   `json:"site"`
	Kind    string   `json:"kind"`
	ID      id.ID    `json:"id"`
	Version string   `json:"version"`
	Terms   string   `json:"terms,omitempty"`
	Author  id.ID    `json:"author,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Handle  string   `json:"handle,omitempty"`
}

func (x *Index) document(kind string, of id.ID, version int64, terms []string) document {
	return document{Key: x.site + ":" + string(of), Site: x.site, Kind: kind, ID: of, Terms: strings.Join(terms, " "), Version: stamp(version)}
}

// stamp is a version as Solr compares it. Solr drops an equal version too, so the time of writing breaks
// the tie. They share a field, because with two Solr keeps a document that is higher in either.
func stamp(version int64) string { return fmt.Sprintf("%019d.%019d", version, time.Now().UnixNano()) }

// PutPosts implements search.Index.
func (x *Index) PutPosts(ctx context.Context, posts []search.PostDocument) error {
	return put(ctx, x.documents, posts, func(post search.PostDocument) document {
		d := x.document(postKind, post.ID, post.Version, post.Terms)
		d.Author, d.Tags = post.AuthorID, post.Tags
		return d
	})
}

// PutProfiles implements search.Index.
func (x *Index) PutProfiles(ctx context.Context, profiles []search.ProfileDocument) error {
	return put(ctx, x.documents, profiles, func(profile search.ProfileDocument) document {
		d := x.document(profileKind, profile.ID, profile.Version, profile.Terms)
		d.Handle = profile.Handle
		return d
	})
}

func put[T, D any](ctx context.Context, into *collection, values []T, convert func(T) D) (err error) {
	documents := make([]json.RawMessage, len(values))
	for i, value := range values {
		if documents[i], err = json.Marshal(convert(value)); err != nil {
			return err
		}
	}
	return into.writer.put(ctx, documents)
}

func (c *collection) add(ctx context.Context, documents []json.RawMessage) error {
	body, err := json.Marshal(documents)
	if err != nil {
		return err
	}
	return c.update(ctx, nil, body)
}

func (c *collection) update(ctx context.Context, params url.Values, body []byte) error {
	_, err := c.call(ctx, request{path: "update", params: params, contentType: "application/json", body: body, timeout: writeTimeout})
	return err
}
