// Package webpush owns push to browsers: RFC 8030, with RFC 8291's encryption and RFC 8292's VAPID.
package webpush

import (
	"context"
	"crypto/ecdh"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"

	library "github.com/SherClockHolmes/webpush-go"

	"tidings/internal/fault"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/push"
)

const (
	maxBodyBytes = 4096
	overhead     = 86 + 1 + 16 // The header, the delimiter and the tag.
	// Padding hides a message's length. The library's default would make each one 4 KB.
	padTo     = 512
	authBytes = 16
)

// Provider implements push.Provider.
type Provider struct {
	options library.Options
	reach   delivery.Reach
}

// New returns the Provider that signs with a 32-byte key. contact is an email address or an HTTPS URL.
func New(key []byte, contact string, reach delivery.Reach, client *http.Client) (*Provider, error) {
	private, err := ecdh.P256().NewPrivateKey(key)
	if err != nil {
		return nil, err
	}
	return &Provider{library.Options{
		HTTPClient: client, Subscriber: strings.TrimPrefix(contact, "mailto:"),
		VAPIDPrivateKey: encode(key), VAPIDPublicKey: encode(private.PublicKey().Bytes()),
	}, reach}, nil
}

// PublicKey returns the applicationServerKey that browsers subscribe with.
func (p *Provider) PublicKey() string { return p.options.VAPIDPublicKey }

func encode(key []byte) string { return base64.RawURLEncoding.EncodeToString(key) }

// decode takes either alphabet, padded or not, and returns nothing for anything else.
func decode(typed string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_").Replace(strings.TrimRight(strings.TrimSpace(typed), "=")))
	if err != nil {
		return nil
	}
	return key
}

// Clean implements push.Provider.
func (p *Provider) Clean(typed push.Address) (push.Address, error) {
	endpoint, err := p.reach.CleanURL("token", typed.Token)
	if err != nil {
		return push.Address{}, err
	}
	key, auth := decode(typed.P256dh), decode(typed.Auth)
	if _, err := ecdh.P256().NewPublicKey(key); err != nil {
		return push.Address{}, fault.Invalid("p256dh", "p256dh must be the subscription's P-256 public key, uncompressed, in base64")
	}
	if len(auth) != authBytes {
		return push.Address{}, fault.Invalid("auth", "auth must be the subscription's secret of %d bytes, in base64", authBytes)
	}
	return push.Address{Token: endpoint, P256dh: encode(key), Auth: encode(auth)}, nil
}

type payload struct {
	Title string    `json:"title"`
	Body  string    `json:"body"`
	Data  push.Data `json:"data"`
}

// Send implements push.Provider.
func (p *Provider) Send(ctx context.Context, to push.Address, m push.Message) (delivery.Outcome, error) {
	_, body, err := push.Fit(m.Body, maxBodyBytes-overhead, func(body string) payload { return payload{m.Title, body, m.Data} })
	if err != nil {
		return delivery.Outcome{}, err
	}
	options := p.options
	options.TTL, options.Topic, options.Urgency = int(m.TTL.Seconds()), topic(m), library.UrgencyNormal
	options.RecordSize = uint32((len(body) + overhead + padTo - 1) / padTo * padTo)
	subscription := &library.Subscription{Endpoint: to.Token, Keys: library.Keys{P256dh: to.P256dh, Auth: to.Auth}}
	response, err := library.SendNotificationWithContext(ctx, body, subscription, &options)
	if err != nil {
		return delivery.Outcome{}, err
	}
	defer response.Body.Close()
	status := delivery.Status(response)
	return push.Outcome(status, "", status == http.StatusNotFound || status == http.StatusGone), nil
}

// topic has a later push about one notification replace an earlier that still waits. It is 32
// characters of base64url, which the service sees in the clear.
func topic(m push.Message) string {
	sum := sha256.Sum256([]byte(m.Data.NotificationID))
	return encode(sum[:24])
}
