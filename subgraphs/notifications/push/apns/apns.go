// Package apns owns push through Apple's service, with a provider token.
package apns

import (
	"context"
	"encoding/hex"
	"net/http"
	"strings"

	"github.com/sideshow/apns2"
	"github.com/sideshow/apns2/payload"
	"github.com/sideshow/apns2/token"

	"tidings/internal/fault"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/push"
)

const (
	maxPayloadBytes = 4096
	maxTokenDigits  = 1024
)

// Settings name an app and the key that may push to it.
type Settings struct {
	URL, KeyFile, KeyID, TeamID, Topic string
}

// Provider implements push.Provider.
type Provider struct {
	client *apns2.Client
	topic  string
}

// New reads the key, and connects to nothing.
func New(settings Settings, client *http.Client) (*Provider, error) {
	key, err := token.AuthKeyFromFile(settings.KeyFile)
	if err != nil {
		return nil, err
	}
	signer := &token.Token{AuthKey: key, KeyID: settings.KeyID, TeamID: settings.TeamID}
	_, err = signer.Generate()
	return &Provider{&apns2.Client{Host: strings.TrimRight(settings.URL, "/"), Token: signer, HTTPClient: client}, settings.Topic}, err
}

// Clean implements push.Provider. It takes a token as iOS used to print one, too: <0a1b2c3d 4e5f…>.
func (*Provider) Clean(typed push.Address) (push.Address, error) {
	digits := strings.ToLower(strings.Trim(strings.Join(strings.Fields(typed.Token), ""), "<>"))
	if _, err := hex.DecodeString(digits); err != nil || digits == "" || len(digits) > maxTokenDigits {
		return push.Address{}, fault.Invalid("token", "an APNs token is pairs of hexadecimal digits, at most %d in all", maxTokenDigits)
	}
	return push.Address{Token: digits}, nil
}

// Send implements push.Provider.
func (p *Provider) Send(ctx context.Context, to push.Address, m push.Message) (delivery.Outcome, error) {
	_, body, err := push.Fit(m.Body, maxPayloadBytes, func(body string) *payload.Payload {
		return payload.NewPayload().AlertTitle(m.Title).AlertBody(body).Sound("default").MutableContent().Custom("data", m.Data)
	})
	if err != nil {
		return delivery.Outcome{}, err
	}
	answer, err := p.client.PushWithContext(ctx, &apns2.Notification{
		DeviceToken: to.Token, Topic: p.topic, PushType: apns2.PushTypeAlert, Priority: apns2.PriorityHigh,
		CollapseID: string(m.Data.NotificationID), Expiration: m.ExpiresAt, Payload: body,
	})
	if err != nil {
		return delivery.Outcome{}, err
	}
	return push.Outcome(answer.StatusCode, answer.Reason, answer.StatusCode == http.StatusGone || answer.Reason == apns2.ReasonBadDeviceToken), nil
}
