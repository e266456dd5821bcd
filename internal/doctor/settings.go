package doctor

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"tidings/internal/config"
)

const renewalNotice = 14 * 24 * time.Hour

// Settings checks what can be told from the settings alone.
func Settings(cfg config.Config) Check {
	return Check{"settings", func(context.Context) Finding {
		if err := cfg.Check(); err != nil {
			return Fail(err, "Correct it, and run this again: the stores were not checked.")
		}
		err := cmp.Or(listenable("--listen", cfg.Listen), listenable("--admin-listen", cfg.Monitoring.AdminListen),
			listenable("--mqtt-listen", cfg.MQTT.Listen), listenable("--mqtt-tls-listen", cfg.MQTT.TLSListen))
		host, _, _ := net.SplitHostPort(cfg.Listen)
		exposed := host != "localhost" && !net.ParseIP(host).IsLoopback()
		switch {
		case err != nil:
			return Fail(err, "Give a host and a port, such as 127.0.0.1:7480, or :7480 for every interface.")
		case exposed && cfg.PublicURL == "":
			return Warn("the URLs of media and in mail will start with the listen address", "Set --public-url to what clients type.")
		case exposed && (cfg.Demo || cfg.NoRateLimits):
			return Warn("other machines can reach a demo, or a site with no rate limits", "Drop --demo and --no-rate-limits, or listen on 127.0.0.1.")
		case !cfg.Stores.Embedded() && cfg.SecretsFile == "":
			return Warn("a process with another data folder will make its own secrets, and reject this one's tokens", "Give each the same --secrets-file.")
		}
		return Fine("from " + cmp.Or(cfg.File, "flags, variables and defaults"))
	}}
}

// listenable checks an address, if one is set.
func listenable(flag, address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err == nil || address == "" {
		return nil
	}
	return fmt.Errorf("%s: %w", flag, err)
}

// Certificate checks one that the site serves. flag is the setting that names it.
func Certificate(name, flag string, files config.ServerTLS, now time.Time) Check {
	return Check{name, func(context.Context) Finding {
		pair, err := tls.LoadX509KeyPair(files.CertFile, cmp.Or(files.KeyFile, files.CertFile))
		if err != nil {
			return Fail(err, "Point "+flag+" at a PEM chain, and give its key.")
		}
		const renew = "Renew it, and restart."
		switch end := pair.Leaf.NotAfter; {
		case now.After(end):
			return Fail(errors.New("expired on "+end.Format(time.DateOnly)), renew)
		case end.Sub(now) < renewalNotice:
			return Warn("expires on "+end.Format(time.DateOnly), renew)
		default:
			return Fine("valid until " + end.Format(time.DateOnly))
		}
	}}
}
