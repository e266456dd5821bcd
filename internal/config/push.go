package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// Push is how a site reaches devices that are offline. Each service is off until it is set up.
type Push struct {
	APNsKeyFile string `name:"apns-key-file" placeholder:"FILE" help:"Apple's .p8 signing key, which switches APNs on."`
	APNsKeyID   string `name:"apns-key-id" placeholder:"ID" help:"That key's id."`
	APNsTeamID  string `name:"apns-team-id" placeholder:"ID" help:"The team that it belongs to."`
	APNsTopic   string `name:"apns-topic" placeholder:"BUNDLE" help:"The app's bundle id."`
	APNsURL     string `name:"apns-url" default:"https://api.push.apple.com" help:"Where APNs is. Development builds need https://api.sandbox.push.apple.com."`
	FCMKeyFile  string `name:"fcm-key-file" placeholder:"FILE" help:"JSON key of a Firebase service account, which switches FCM on."`
	FCMURL      string `name:"fcm-url" default:"https://fcm.googleapis.com" help:"Where FCM is."`
	Contact     string `placeholder:"EMAIL" help:"Email address or HTTPS URL at which browsers' push services can reach the operator, which switches Web Push on."`
	Calls       `embed:""`
}

// Calls is how a site calls addresses that others have given it.
type Calls struct {
	TTL          time.Duration  `name:"ttl" default:"24h" help:"How long a delivery is retried."`
	Timeout      time.Duration  `default:"15s" help:"How long one attempt may take, up to a minute."`
	AllowNetwork []netip.Prefix `placeholder:"CIDR" help:"Networks that may be called although they are not public."`
	CAFile       string         `name:"tls-ca-file" placeholder:"FILE" help:"PEM authorities to trust instead of the system's."`
}

func (c Calls) check(prefix string) error {
	const longestTTL = 28 * 24 * time.Hour // FCM refuses more.
	if c.Timeout <= 0 || c.Timeout > time.Minute {
		return fmt.Errorf("--%s-timeout must be above 0, and at most 1m", prefix)
	}
	if c.TTL < time.Second || c.TTL > longestTTL {
		return fmt.Errorf("--%s-ttl must be from 1s to %.0fh", prefix, longestTTL.Hours())
	}
	return nil
}

func (p Push) check() error {
	apns := []string{p.APNsKeyFile, p.APNsKeyID, p.APNsTeamID, p.APNsTopic}
	if cmp.Or(apns...) != "" && slices.Contains(apns, "") {
		return errors.New("APNs needs all of --push-apns-key-file, --push-apns-key-id, --push-apns-team-id and --push-apns-topic")
	}
	email := strings.TrimPrefix(p.Contact, "mailto:")
	if parsed, err := mail.ParseAddress(email); p.Contact != "" && !strings.HasPrefix(p.Contact, "https://") && (err != nil || parsed.Address != email) {
		return fmt.Errorf("--push-contact: %q must be a bare email address, or a URL that starts with https://", p.Contact)
	}
	return cmp.Or(CheckURL("push-apns-url", p.APNsURL), CheckURL("push-fcm-url", p.FCMURL), p.Calls.check("push"))
}
