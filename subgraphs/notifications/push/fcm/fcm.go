// Package fcm owns push through Firebase Cloud Messaging's HTTP v1 API, as a service account.
package fcm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	api "google.golang.org/api/fcm/v1"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"tidings/internal/fault"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/push"
)

const (
	// The service counts keys and values. Counting the JSON of the whole message errs on the safe side.
	maxPayloadBytes = 4096
	maxTokenBytes   = 4096
)

// Provider implements push.Provider.
type Provider struct {
	messages *api.ProjectsMessagesService
	project  string
}

// New reads a service account's key, and connects to nothing. Given a client, Google's library looks
// for no credentials of its own.
func New(ctx context.Context, url, keyFile string, client *http.Client) (*Provider, error) {
	key, err := os.ReadFile(keyFile)
	if err != nil {
		return nil, err
	}
	account, err := google.JWTConfigFromJSON(key, api.FirebaseMessagingScope)
	if err != nil {
		return nil, err
	}
	project := gjson.GetBytes(key, "project_id").Str
	if project == "" || account.Email == "" || len(account.PrivateKey) == 0 {
		return nil, errors.New("a service account's key has project_id, client_email and private_key")
	}
	signedIn := *client
	tokens := account.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, client))
	// The wrapper hides CancelRequest, which a time-out would call, and which only prints a warning.
	signedIn.Transport = struct{ http.RoundTripper }{&oauth2.Transport{Source: tokens, Base: client.Transport}}
	service, err := api.NewService(ctx, option.WithHTTPClient(&signedIn), option.WithEndpoint(strings.TrimRight(url, "/")+"/"))
	if err != nil {
		return nil, err
	}
	return &Provider{service.Projects.Messages, "projects/" + project}, nil
}

// Clean implements push.Provider.
func (*Provider) Clean(typed push.Address) (push.Address, error) {
	token := strings.TrimSpace(typed.Token)
	if token == "" || len(token) > maxTokenBytes || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return push.Address{}, fault.Invalid("token", "an FCM token is 1 to %d ASCII characters, with no spaces", maxTokenBytes)
	}
	return push.Address{Token: token}, nil
}

// Send implements push.Provider.
func (p *Provider) Send(ctx context.Context, to push.Address, m push.Message) (delivery.Outcome, error) {
	var data map[string]string
	if encoded, err := json.Marshal(m.Data); err != nil {
		return delivery.Outcome{}, err
	} else if err := json.Unmarshal(encoded, &data); err != nil {
		return delivery.Outcome{}, err
	}
	android := &api.AndroidConfig{
		Priority: "HIGH", Ttl: fmt.Sprintf("%ds", int(m.TTL.Seconds())), Notification: &api.AndroidNotification{Tag: string(m.Data.NotificationID)},
	}
	message, _, err := push.Fit(m.Body, maxPayloadBytes, func(body string) *api.Message {
		return &api.Message{Notification: &api.Notification{Title: m.Title, Body: body}, Data: data, Android: android}
	})
	if err != nil {
		return delivery.Outcome{}, err
	}
	message.Token = to.Token
	_, err = p.messages.Send(p.project, &api.SendMessageRequest{Message: message}).Context(ctx).Do()
	refusal, refused := errors.AsType[*googleapi.Error](err)
	if !refused {
		return delivery.Outcome{State: delivery.Delivered}, err
	}
	return outcome(refusal.Code, gjson.Get(refusal.Body, "error")), nil
}

// outcome goes by the details, since a 404 may be the project's and a 400 the message's.
func outcome(status int, refusal gjson.Result) delivery.Outcome {
	code := refusal.Get("details.#.errorCode|0").Str
	badToken := refusal.Get(`details.#.fieldViolations|@flatten|#(field=="message.token")`).Exists()
	return push.Outcome(status, cmp.Or(code, refusal.Get("status").Str), code == "UNREGISTERED" || badToken)
}
