package app

import (
	"fmt"

	"tidings/internal/blob/s3"
	busredis "tidings/internal/bus/redis"
	cacheredis "tidings/internal/cache/redis"
	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/internal/events/activemq"
	"tidings/internal/mongodb"
	quotaredis "tidings/internal/quota/redis"
	"tidings/internal/redisdb"
	feedmongo "tidings/subgraphs/feed/mongo"
	feedredis "tidings/subgraphs/feed/redis"
	mediamongo "tidings/subgraphs/media/mongo"
	deliverymongo "tidings/subgraphs/notifications/delivery/mongo"
	notificationmongo "tidings/subgraphs/notifications/mongo"
	"tidings/subgraphs/search/solr"
	"tidings/subgraphs/social/neo4j"
	usermongo "tidings/subgraphs/users/mongo"
	personalmongo "tidings/subgraphs/users/personal/mongo"
	resumemongo "tidings/subgraphs/users/resume/mongo"
)

// connect makes the clients of the servers that the settings name. None waits for its server, so
// an outage stops only what needs that one, even at start-up.
func (s *stores) connect(cfg config.Config, options Options) error {
	for backend, connect := range map[config.Backend]func(config.Config, Options) error{
		config.MongoBackend: s.connectMongo, config.Neo4jBackend: s.connectNeo4j, config.RedisBackend: s.connectRedis,
		config.S3Backend: s.connectS3, config.SolrBackend: s.connectSolr,
	} {
		if cfg.Stores.Uses(backend) {
			if err := connect(cfg, options); err != nil {
				return fmt.Errorf("%s: %w", backend, err)
			}
		}
	}
	return nil
}

func (s *stores) connectMongo(cfg config.Config, options Options) error {
	db, err := mongodb.Open(cfg.Mongo, cfg.Site, options.observer("mongo"))
	if err != nil {
		return err
	}
	s.track("mongo", db)
	s.mongo = db
	if cfg.Stores.Users == config.MongoBackend {
		store := usermongo.New(db)
		s.users, s.sessions, s.partners, s.usage = store, store, store, store
		s.erasures, s.resume = personalmongo.New(db), resumemongo.New(db)
		s.moderation.connectMongo(db)
		s.oauth.connectMongo(db)
	}
	if cfg.Stores.Feed == config.MongoBackend {
		store := feedmongo.New(db)
		s.feed, s.changes = store, store
	}
	if cfg.Stores.Media == config.MongoBackend {
		s.media, s.uploads = mediamongo.New(db), mediamongo.NewUploads(db)
	}
	if cfg.Stores.Notifications == config.MongoBackend {
		s.notifications, s.deliveries = notificationmongo.New(db), deliverymongo.New(db)
	}
	return nil
}

func (s *stores) connectRedis(cfg config.Config, options Options) error {
	db, err := redisdb.Open(cfg.Redis, cfg.Site, options.Log, options.observer("redis"))
	if err != nil {
		return err
	}
	s.track("redis", db)
	if cfg.Stores.Timelines == config.RedisBackend {
		s.timelines = feedredis.NewTimelines(db, cfg.Feed.TimelineLength, cfg.Feed.TimelineIdle)
	}
	if cfg.Stores.Cache == config.RedisBackend {
		signals := busredis.New(db)
		s.cache, s.bus, s.quotas = cacheredis.New(db), signals, quotaredis.New(db, s.quotas)
		s.closers = append(s.closers, s.cache.Close, signals.Close)
	}
	return nil
}

func (s *stores) connectNeo4j(cfg config.Config, options Options) error {
	store, err := neo4j.Open(cfg.Neo4j, cfg.Site, options.observer("neo4j"))
	if err == nil {
		s.social = store
		s.track("neo4j", store)
	}
	return err
}

func (s *stores) connectS3(cfg config.Config, _ Options) error {
	store, err := s3.Open(cfg.S3, cfg.Site)
	if err == nil {
		s.blobs, s.checks["s3"] = store, store.Ping
	}
	return err
}

func (s *stores) connectSolr(cfg config.Config, options Options) error {
	index, err := solr.Open(cfg.Solr, cfg.Site, options.observer("solr"))
	if err == nil {
		s.search = index
		s.track("solr", index)
	}
	return err
}

func (s *stores) connectActiveMQ(cfg config.Config, options Options, consumers []events.Consumer) error {
	names := make([]string, len(consumers))
	for i, consumer := range consumers {
		names[i] = consumer.Name
	}
	queue, err := activemq.Open(cfg.ActiveMQ, cfg.Site, names, options.Log)
	if err != nil {
		return fmt.Errorf("activemq: %w", err)
	}
	s.bare.parts = append(s.bare.parts, queue.Backup())
	if s.queue = queue; options.telemetry != nil {
		s.queue = options.telemetry.Queue("activemq", queue)
	}
	s.track("activemq", queue)
	return nil
}
