package solr

import (
	"archive/zip"
	"bytes"
	"context"
	"embed"
	"errors"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// collectionName also names the configset. Its number is the version of the format.
const collectionName = "tidings_v1"

//go:embed configset
var configset embed.FS

// collection sets up the place where documents are kept.
type collection struct {
	client           *client
	name             string
	shards, replicas int
}

// ensure makes the collection unless it exists. Solr runs one command on a collection at a time, so
// asking to make one that another process is still making waits for that process.
func (c collection) ensure(ctx context.Context) error {
	listed, err := c.client.call(ctx, form("admin/collections", url.Values{"action": {"LIST"}}, readTimeout))
	if err != nil {
		return err
	}
	if !slices.Contains(listed.Collections, c.name) {
		if err := c.upload(ctx); err != nil {
			return err
		}
	} else if c.probe(ctx) == nil {
		return nil
	}
	refusal, err := c.client.call(ctx, form("admin/collections", url.Values{
		"action": {"CREATE"}, "name": {c.name}, "collection.configName": {c.name}, "waitForFinalState": {"true"},
		"numShards": {strconv.Itoa(c.shards)}, "replicationFactor": {strconv.Itoa(c.replicas)},
	}, adminTimeout))
	if errors.Is(err, errRejected) && strings.Contains(refusal.Error.Msg, "collection already exists") {
		return nil
	}
	return err
}

// upload overwrites, because a configset that exists may be one that another process has only begun.
func (c collection) upload(ctx context.Context) error {
	files, err := fs.Sub(configset, "configset")
	if err != nil {
		return err
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	if err := errors.Join(archive.AddFS(files), archive.Close()); err != nil {
		return err
	}
	_, err = c.client.call(ctx, request{
		path: "admin/configs", params: url.Values{"action": {"UPLOAD"}, "name": {c.name}, "overwrite": {"true"}},
		contentType: "application/octet-stream", body: zipped.Bytes(), timeout: adminTimeout,
	})
	return err
}

// probe runs a query that reaches every shard and matches nothing.
func (c collection) probe(ctx context.Context) error {
	_, err := c.client.call(ctx, form(c.name+"/select", newSelection("none", "none", "id asc", 0).params, readTimeout))
	return err
}
