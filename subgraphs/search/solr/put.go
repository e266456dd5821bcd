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

// document has the fields of configset/schema.xml.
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
	return document{
		Key: x.site + ":" + string(of), Site: x.site, Kind: kind, ID: of,
		Terms: strings.Join(terms, " "),
		// Solr drops an equal version too, so the time of writing breaks the tie. They share a field,
		// because with two Solr keeps a document that is higher in either.
		Version: fmt.Sprintf("%019d.%019d", version, time.Now().UnixNano()),
	}
}

// PutPosts implements search.Index.
func (x *Index) PutPosts(ctx context.Context, posts []search.PostDocument) error {
	documents := make([]document, len(posts))
	for i, post := range posts {
		documents[i] = x.document(postKind, post.ID, post.Version, post.Terms)
		documents[i].Author, documents[i].Tags = post.AuthorID, post.Tags
	}
	return x.writer.put(ctx, documents)
}

// PutProfiles implements search.Index.
func (x *Index) PutProfiles(ctx context.Context, profiles []search.ProfileDocument) error {
	documents := make([]document, len(profiles))
	for i, profile := range profiles {
		documents[i] = x.document(profileKind, profile.ID, profile.Version, profile.Terms)
		documents[i].Handle = profile.Handle
	}
	return x.writer.put(ctx, documents)
}

func (x *Index) add(ctx context.Context, documents []document) error {
	body, err := json.Marshal(documents)
	if err != nil {
		return err
	}
	return x.update(ctx, nil, body)
}

func (x *Index) update(ctx context.Context, params url.Values, body []byte) error {
	_, err := x.call(ctx, request{path: "update", params: params, contentType: "application/json", body: body, timeout: writeTimeout})
	return err
}
