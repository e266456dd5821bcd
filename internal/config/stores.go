package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Backend is what holds one kind of data.
type Backend string

// The back ends. The first three are embedded.
const (
	SQLite          Backend = "sqlite"
	Files           Backend = "files"
	Memory          Backend = "memory"
	MongoBackend    Backend = "mongo"
	Neo4jBackend    Backend = "neo4j"
	RedisBackend    Backend = "redis"
	S3Backend       Backend = "s3"
	ActiveMQBackend Backend = "activemq"
	SolrBackend     Backend = "solr"
)

// Stores chooses each back end on its own.
type Stores struct {
	Users         Backend `default:"sqlite" enum:"sqlite,mongo" help:"Accounts and login sessions: ${enum}."`
	Social        Backend `default:"sqlite" enum:"sqlite,neo4j" help:"Follows and blocks: ${enum}."`
	Media         Backend `default:"sqlite" enum:"sqlite,mongo" help:"What is known of each upload: ${enum}."`
	Blobs         Backend `default:"files" enum:"files,s3" help:"Originals and renditions: ${enum}."`
	Feed          Backend `default:"sqlite" enum:"sqlite,mongo" help:"Posts, reactions and the log of feed changes: ${enum}."`
	Timelines     Backend `default:"memory" enum:"memory,redis" help:"Cached home feeds: ${enum}."`
	Search        Backend `default:"sqlite" enum:"sqlite,solr" help:"The search index: ${enum}."`
	Notifications Backend `default:"sqlite" enum:"sqlite,mongo" help:"Inboxes: ${enum}."`
	Queue         Backend `default:"sqlite" enum:"sqlite,activemq" help:"The event queue: ${enum}."`
	Cache         Backend `default:"memory" enum:"memory,redis" help:"The cache of entities and sessions, and the bus that wakes streams: ${enum}."`
}

// Uses reports whether any store is on one of the back ends.
func (s Stores) Uses(backends ...Backend) bool {
	chosen := []Backend{s.Users, s.Social, s.Media, s.Blobs, s.Feed, s.Timelines, s.Search, s.Notifications, s.Queue, s.Cache}
	return slices.ContainsFunc(backends, func(b Backend) bool { return slices.Contains(chosen, b) })
}

// Embedded reports whether any store is in the process or its data folder. The site is then one process.
func (s Stores) Embedded() bool { return s.Uses(SQLite, Files, Memory) }

// siteName is safe in the names of databases, keys and queues on every server.
var siteName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

func (c Config) checkStores() error {
	if !siteName.MatchString(c.Site) {
		return errors.New("--site must be a lower-case letter, then up to 39 more letters, digits and underscores")
	}
	for _, server := range []struct {
		backend Backend
		flag    string
		given   bool
	}{
		{MongoBackend, "mongo-uri", c.Mongo.URI != ""},
		{Neo4jBackend, "neo4j-uris", len(c.Neo4j.URIs) > 0},
		{RedisBackend, "redis-addresses", len(c.Redis.Addresses) > 0},
		{S3Backend, "s3-bucket", c.S3.Bucket != ""},
		{ActiveMQBackend, "activemq-addresses", len(c.ActiveMQ.Addresses) > 0},
		{SolrBackend, "solr-urls", len(c.Solr.URLs) > 0},
	} {
		if c.Stores.Uses(server.backend) && !server.given {
			return fmt.Errorf("a store is on %s, so --%s is needed", server.backend, server.flag)
		}
	}
	return nil
}
