package doctor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"tidings/internal/config"
	"tidings/internal/fault"
	"tidings/internal/redisdb"
)

// Server describes a server by the settings that reach it.
type Server struct {
	Name    string
	Prefix  string // Of its flags.
	Address string // The flags that say where it is.
	Login   string // The flags that sign in, if they are not the usual two.
	Page    string // Of the manual, on what it must provide.
}

// Check returns the check that the probe succeeds.
func (s Server) Check(probe func(context.Context) error) Check {
	return Check{s.Name, func(ctx context.Context) Finding {
		if err := probe(ctx); err != nil {
			return s.fail(err)
		}
		return Fine("answers")
	}}
}

// fail goes by the error's words, since the drivers share no types and several flatten their causes.
func (s Server) fail(err error) Finding {
	if outage, ok := errors.AsType[*fault.Error](err); ok && outage.Cause != nil {
		err = outage.Cause
	}
	if s.Login == "" {
		s.Login = fmt.Sprintf("--%s-username and --%[1]s-password", s.Prefix)
	}
	for _, kind := range []struct{ words, remedy string }{
		{`later release`, "Upgrade Tidings."},
		{`x509|tls:|certificate|\.(pem|crt)\b`, fmt.Sprintf("See that both ends use TLS or neither does, and that --%s-tls-ca-file holds the server's authority.", s.Prefix)},
		{`no such host|missing port|too many colons`, "Correct " + s.Address + "."},
		{`connection refused|unreachable|no route`, "Start it, or correct " + s.Address + "."},
		{`authenticat|authoriz|password|noauth|noperm|forbidden`, "Correct " + s.Login + ", or give that login the rights in " + s.Page + "."},
		{`timeout|deadline`, "Start it, open the firewall to it, or correct " + s.Address + ". If it is only slow, raise --timeout."},
	} {
		if regexp.MustCompile("(?i)" + kind.words).MatchString(err.Error()) {
			return Fail(err, kind.remedy)
		}
	}
	return Fail(err, "Check the --"+s.Prefix+"-* settings, and that the server provides what "+s.Page+" asks.")
}

// Redis checks the server's version, and that it can evict keys.
func Redis(settings config.Redis) Check {
	const leastVersion = 7
	server := Server{Name: "Redis", Prefix: "redis", Address: "--redis-addresses", Page: "docs/stores/redis.md"}
	return Check{server.Name, func(ctx context.Context) Finding {
		client, err := redisdb.NewClient(settings, "doctor")
		if err != nil {
			return server.fail(err)
		}
		defer client.Close()
		info, err := client.Info(ctx).Result()
		if err != nil {
			return server.fail(err)
		}
		fields := map[string]string{}
		for line := range strings.Lines(info) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
			fields[name] = value
		}
		version := "version " + fields["redis_version"]
		major, _ := strconv.Atoi(strings.Split(fields["redis_version"], ".")[0])
		switch {
		case major < leastVersion:
			return Fail(fmt.Errorf("%s is too old", version), fmt.Sprintf("Upgrade to Redis %d or later.", leastVersion))
		case fields["redis_mode"] == "cluster" && !settings.Cluster && len(settings.Addresses) == 1:
			return Fail(errors.New("it is a node of a Redis Cluster"), "Set --redis-cluster.")
		case fields["maxmemory"] == "0" || fields["maxmemory_policy"] == "noeviction":
			return Warn(version+" never evicts a key, so it can run out of memory", "Give it maxmemory, with maxmemory-policy allkeys-lru.")
		}
		return Fine(version)
	}}
}
