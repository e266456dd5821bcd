package solr

import (
	"archive/zip"
	"bytes"
	"context"
	"embed"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tidings/internal/backend"
	"tidings/internal/config"
)

//go:embed configset
var configset embed.FS

// collection is a place where documents are kept. Its name is also its configset's.
type collection struct {
	client           *client
	name, schema     string
	shards, replicas int
	setup            *backend.Setup
	writer           *writer
}

func newCollection(client *client, settings config.Solr, name, schema string) *collection {
	c := &collection{client: client, name: name, schema: schema, shards: settings.Shards, replicas: settings.Replicas}
	c.setup, c.writer = backend.NewSetup(c.ensure), newWriter(c.add)
	return c
}

// call sends a request to the collection. It does not wait long for one that is still being made.
func (c *collection) call(ctx context.Context, r request) (answer, error) {
	waiting, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if err := c.setup.Ensure(waiting); err != nil {
		return answer{}, down(err)
	}
	r.path = c.name + "/" + r.path
	return c.client.call(ctx, r)
}

func (c *collection) ping(ctx context.Context) error {
	if err := c.setup.Ensure(ctx); err != nil {
		return down(err)
	}
	return c.probe(ctx)
}

// ensure makes the collection unless it exists. Solr runs one command on a collection at a time, so
// asking to make one that another process is still making waits for that process.
func (c *collection) ensure(ctx context.Context) error {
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
func (c *collection) upload(ctx context.Context) error {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, source := range map[string]string{"schema.xml": c.schema, "solrconfig.xml": "solrconfig.xml"} {
		content, readErr := configset.ReadFile("configset/" + source)
		file, err := archive.Create(name)
		if err := errors.Join(readErr, err); err != nil {
			return err
		}
		if _, err := file.Write(content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	_, err := c.client.call(ctx, request{
		path: "admin/configs", params: url.Values{"action": {"UPLOAD"}, "name": {c.name}, "overwrite": {"true"}},
		contentType: "application/octet-stream", body: zipped.Bytes(), timeout: adminTimeout,
	})
	return err
}

// probe runs a query that reaches every shard and matches nothing.
func (c *collection) probe(ctx context.Context) error {
	_, err := c.client.call(ctx, form(c.name+"/select", newSelection("none", 0).params, readTimeout))
	return err
}
