package chaos

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/stacktest"
)

// portOffset keeps these servers clear of those of `make stack-up`.
const portOffset = 300

func servers() []string {
	return []string{"mongo", "neo4j", "redis", "seaweedfs", "activemq", "solr"}
}

func offset(port int) string { return fmt.Sprint("127.0.0.1:", port+portOffset) }

func members() []string { return []string{offset(27117), offset(27118), offset(27119)} }

// stack is servers that the run has started, with folders and ports of their own. No others are ever signalled.
type stack struct {
	site *site
	set  *mongo.Client
}

func startStack(t *testing.T, s *site) *stack {
	k := &stack{site: s}
	t.Cleanup(func() {
		assert.NoError(t, k.script("down", servers()...))
		assert.NoError(t, os.RemoveAll(s.path("data")))
	})
	require.NoError(t, k.script("start", servers()...))
	k.initiate(t)
	require.NoError(t, k.script("up", servers()[1:]...))
	return k
}

func (k *stack) script(command string, names ...string) error {
	script := exec.Command(filepath.Join(stacktest.Root(), "deploy", "local", "stack"), append([]string{command}, names...)...)
	script.Env = append(os.Environ(),
		"STACK_DATA="+k.site.path("data"), "STACK_RUN="+k.site.dir, fmt.Sprint("STACK_OFFSET=", portOffset), fmt.Sprint("STACK_MONGO_MEMBERS=", len(members())))
	if output, err := script.CombinedOutput(); err != nil {
		return fmt.Errorf("stack %s: %w: %s", command, err, output)
	}
	return nil
}

func (k *stack) flags() []string {
	return []string{
		"--config", filepath.Join(stacktest.Root(), "deploy", "local", "tidings.toml"), "--data", k.site.path("data/site"), "--media-ffmpeg=none",
		"--mongo-uri", "mongodb://" + strings.Join(members(), ",") + "/?replicaSet=tidings",
		"--neo4j-uris", "neo4j://" + offset(7787), "--redis-addresses", offset(6479), "--s3-endpoint", "http://" + offset(8433),
		"--activemq-addresses", offset(61713), "--solr-urls", "http://" + offset(8993) + "/solr",
	}
}

// initiate makes the set. Its elections begin sooner than by default, and so within a pause.
func (k *stack) initiate(t *testing.T) {
	connect := func(settings *options.ClientOptions) *mongo.Client {
		client, err := mongo.Connect(settings.SetTimeout(20 * time.Second).SetServerSelectionTimeout(5 * time.Second))
		require.NoError(t, err)
		t.Cleanup(func() { _ = client.Disconnect(context.WithoutCancel(t.Context())) })
		return client
	}
	var hosts []bson.M
	for n, host := range members() {
		hosts = append(hosts, bson.M{"_id": n, "host": host})
	}
	set := bson.M{"_id": "tidings", "members": hosts, "settings": bson.M{"electionTimeoutMillis": 3000, "heartbeatIntervalMillis": 500}}
	first := connect(options.Client().SetHosts(members()[:1]).SetDirect(true)).Database("admin")
	k.set = connect(options.Client().SetHosts(members()).SetReplicaSet("tidings"))
	k.site.until(t, "MongoDB has its set", func() error {
		err := first.RunCommand(k.site.ctx, bson.M{"replSetInitiate": set}).Err()
		if refusal, ok := errors.AsType[mongo.CommandError](err); ok && refusal.Name == "AlreadyInitialized" {
			return nil
		}
		return err
	})
	k.primary(t)
}

// primary waits for a set that is whole, and returns the name of its primary's process.
func (k *stack) primary(t *testing.T) (name string) {
	k.site.until(t, "MongoDB has a primary and two secondaries", func() error {
		var status struct {
			Members []struct {
				State string `bson:"stateStr"`
			}
		}
		if err := k.set.Database("admin").RunCommand(k.site.ctx, bson.M{"replSetGetStatus": 1}).Decode(&status); err != nil {
			return err
		}
		var states []string
		for _, member := range status.Members {
			states = append(states, member.State)
		}
		name = fmt.Sprint("mongo-", slices.Index(states, "PRIMARY")+1)
		if slices.Sort(states); !slices.Equal(states, []string{"PRIMARY", "SECONDARY", "SECONDARY"}) {
			return fmt.Errorf("its members are %v", states)
		}
		return nil
	})
	return name
}

func (k *stack) stepDown(t *testing.T) {
	before := k.primary(t)
	k.site.until(t, "another member is the primary", func() error {
		err := k.set.Database("admin").RunCommand(k.site.ctx, bson.D{{Key: "replSetStepDown", Value: 15}}).Err()
		if k.primary(t) == before {
			return errors.Join(err, fmt.Errorf("%s still is", before))
		}
		return nil
	})
}

func (k *stack) flushRedis(t *testing.T) {
	output, err := exec.Command(stacktest.Path("packages/bin/redis-cli"), "-e", "-u", "redis://"+offset(6479), "flushall").CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// server is some of the processes of one of the stack's servers.
type server struct {
	*stack
	name      string
	processes []string
}

// server gives of MongoDB its primary.
func (k *stack) server(t *testing.T, name string) server {
	if name == "mongo" {
		return server{k, name, []string{k.primary(t)}}
	}
	return server{k, name, []string{name}}
}

func (s server) signal(t *testing.T, signal syscall.Signal) {
	for _, name := range s.processes {
		record, err := os.ReadFile(s.site.path(name + ".pid"))
		require.NoError(t, err)
		pid, err := strconv.Atoi(strings.Fields(string(record))[0])
		require.NoError(t, err)
		require.NoError(t, syscall.Kill(-pid, signal), name) // It leads a group.
	}
}

func (s server) stop(t *testing.T, signal syscall.Signal) {
	if signal != syscall.SIGTERM {
		s.signal(t, signal)
	}
	require.NoError(t, s.script("down", s.processes...))
}

// start tries again, since the port is held until the last thread has gone.
func (s server) start(t *testing.T) {
	if s.name != "mongo" {
		s.site.until(t, s.name+" is up", func() error { return s.script("up", s.name) })
		return
	}
	s.site.until(t, "MongoDB is started", func() error { return s.script("start", s.name) })
	s.primary(t)
}
