package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tidings/gateway"
	"tidings/internal/blob/s3"
	"tidings/internal/config"
	"tidings/internal/doctor"
	"tidings/internal/events/activemq"
	"tidings/internal/mail"
	"tidings/internal/mongodb"
	"tidings/subgraphs/media"
	"tidings/subgraphs/notifications/push"
	"tidings/subgraphs/search/solr"
	"tidings/subgraphs/social/neo4j"
)

// Checks returns what `tidings doctor` looks at on a site with these settings. It does without Open,
// which locks the data folder and sets schemas up.
func Checks(cfg config.Config, options Options) []doctor.Check {
	checks := []doctor.Check{doctor.Settings(cfg)}
	if cfg.Check() != nil {
		return checks
	}
	_, err := os.Stat(filepath.Join(cfg.Data, "users.db"))
	checks = append(checks, doctor.SecretsFile(SecretsFile(cfg), cfg.SecretsFile != "" || err == nil))
	return slices.Concat(checks, embeddedChecks(cfg, options), serverChecks(cfg, options), servingChecks(cfg, options), []doctor.Check{ffmpegCheck(cfg)})
}

func embeddedChecks(cfg config.Config, options Options) (checks []doctor.Check) {
	chosen := cfg.Stores
	if chosen.Embedded() || cfg.SecretsFile == "" {
		checks = append(checks, doctor.Folder("data folder", cfg.Data))
	}
	if chosen.Blobs == config.Files {
		checks = append(checks, doctor.Folder("blobs", filepath.Join(cfg.Data, "blobs")))
	}
	files := map[string]config.Backend{
		"users.db": chosen.Users, "social.db": chosen.Social, "media.db": chosen.Media, "feed.db": chosen.Feed,
		"search.db": chosen.Search, "notifications.db": chosen.Notifications, "queue.db": chosen.Queue,
	}
	maps.DeleteFunc(files, func(_ string, backend config.Backend) bool { return backend != config.SQLite })
	names := slices.Sorted(maps.Keys(files))
	started := slices.ContainsFunc(names, func(name string) bool { _, err := os.Stat(filepath.Join(cfg.Data, name)); return err == nil })
	var formats map[string]doctor.Formats
	var err error
	if started {
		formats, err = currentFormats(cfg, options, names)
	}
	for _, name := range names {
		checks = append(checks, doctor.SQLite(filepath.Join(cfg.Data, name), started, func() (doctor.Formats, error) { return formats[name], err }))
	}
	return checks
}

// currentFormats learns what this release writes by making an empty site in a temporary folder.
func currentFormats(cfg config.Config, options Options, files []string) (formats map[string]doctor.Formats, err error) {
	if cfg.Data, err = os.MkdirTemp("", "tidings-doctor"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(cfg.Data)
	ctx, empty := context.Background(), &stores{checks: map[string]func(context.Context) error{}}
	if err := errors.Join(empty.openEmbedded(ctx, cfg, options), empty.close()); err != nil {
		return nil, err
	}
	formats = map[string]doctor.Formats{}
	for _, name := range files {
		if formats[name], err = doctor.ReadFormats(ctx, filepath.Join(cfg.Data, name)); err != nil {
			return nil, err
		}
	}
	return formats, nil
}

func serverChecks(cfg config.Config, options Options) (checks []doctor.Check) {
	server := func(name string, backend config.Backend, address string) doctor.Server {
		return doctor.Server{Name: name, Prefix: string(backend), Address: address, Page: "docs/stores/" + strings.ToLower(name) + ".md"}
	}
	bucket := server("S3", config.S3Backend, "--s3-endpoint and --s3-bucket")
	bucket.Login = "--s3-access-key-id and --s3-secret-access-key"
	all := map[config.Backend]doctor.Check{
		config.MongoBackend: server("MongoDB", config.MongoBackend, "--mongo-uri").Check(func(ctx context.Context) error {
			db, err := mongodb.Open(cfg.Mongo, cfg.Site, nil)
			if err != nil {
				return err
			}
			defer db.Close()
			return db.Check(ctx)
		}),
		config.Neo4jBackend: server("Neo4j", config.Neo4jBackend, "--neo4j-uris").Check(func(ctx context.Context) error {
			graph, err := neo4j.Open(cfg.Neo4j, cfg.Site, nil)
			if err != nil {
				return err
			}
			defer graph.Close()
			return graph.Check(ctx)
		}),
		config.RedisBackend: doctor.Redis(cfg.Redis),
		config.S3Backend: bucket.Check(func(ctx context.Context) error {
			blobs, err := s3.Open(cfg.S3, cfg.Site)
			if err != nil {
				return err
			}
			return blobs.Ping(ctx)
		}),
		config.ActiveMQBackend: server("ActiveMQ", config.ActiveMQBackend, "--activemq-addresses").Check(func(ctx context.Context) error {
			queue, err := activemq.Open(cfg.ActiveMQ, cfg.Site, nil, options.Log)
			if err != nil {
				return err
			}
			defer queue.Close()
			return queue.Ping(ctx)
		}),
		config.SolrBackend: server("Solr", config.SolrBackend, "--solr-urls").Check(func(ctx context.Context) error {
			index, err := solr.Open(cfg.Solr, cfg.Site, nil)
			if err != nil {
				return err
			}
			defer index.Close()
			return index.Check(ctx)
		}),
	}
	for _, backend := range slices.Sorted(maps.Keys(all)) {
		if cfg.Stores.Uses(backend) {
			checks = append(checks, all[backend])
		}
	}
	if cfg.SMTP.Address != "" {
		smtp := doctor.Server{Name: "mail", Prefix: "smtp", Address: "--smtp-address and --smtp-security", Page: "docs/accounts.md"}
		checks = append(checks, smtp.Check(func(ctx context.Context) error { return mail.Check(ctx, cfg.SMTP) }))
	}
	return checks
}

// servingChecks look at the files that only a server reads.
func servingChecks(cfg config.Config, options Options) (checks []doctor.Check) {
	if cfg.TLS != (config.ServerTLS{}) {
		checks = append(checks, doctor.Certificate("certificate", "--tls-cert-file", cfg.TLS, options.Now()))
	}
	if files := (config.ServerTLS{CertFile: cfg.MQTT.CertFile, KeyFile: cfg.MQTT.KeyFile}); files != (config.ServerTLS{}) {
		checks = append(checks, doctor.Certificate("MQTT certificate", "--mqtt-tls-cert-file", files, options.Now()))
	}
	if cfg.Supergraph != "" {
		checks = append(checks, doctor.Check{Name: "supergraph", Run: func(context.Context) doctor.Finding {
			_, drain, err := openGateway(cfg.Supergraph, cfg.Routing, gateway.Config{Logger: options.Log})
			if err != nil {
				return doctor.Fail(err, "Correct --supergraph, or compose it again as docs/subgraphs.md shows.")
			}
			drain()
			return doctor.Fine(cfg.Supergraph)
		}})
	}
	if cfg.Push.APNsKeyFile != "" || cfg.Push.FCMKeyFile != "" {
		cfg.Push.Contact = "" // Web Push has no key file.
		checks = append(checks, doctor.Check{Name: "push keys", Run: func(ctx context.Context) doctor.Finding {
			site := &App{Options: options, config: cfg, stores: new(stores)}
			if err := errors.Join(site.openPushServices(ctx, new(push.Deps)), site.Close()); err != nil {
				return doctor.Fail(err, "Name the file as Apple or Firebase gave it: see docs/push.md.")
			}
			return doctor.Fine("can be read; the services were not called")
		}})
	}
	return checks
}

func ffmpegCheck(cfg config.Config) doctor.Check {
	const install = "Install FFmpeg 9 or later, as make ffmpeg does, and put it on the PATH or name it with --media-ffmpeg."
	return doctor.Check{Name: "FFmpeg", Run: func(context.Context) doctor.Finding {
		program, err := media.FindFFmpeg(cfg.Media.FFmpeg)
		if err != nil {
			return doctor.Fail(fmt.Errorf("--media-ffmpeg: %w", err), install)
		}
		switch found, lack := program.Check(); {
		case cfg.Media.FFmpeg == "none":
			return doctor.Fine("switched off")
		case lack != nil:
			return doctor.Warn(strings.TrimPrefix(found+": "+lack.Error(), ": "), install)
		default:
			return doctor.Fine(found)
		}
	}}
}
