package webhooks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/notifications/delivery"
)

const hookBatch = 100

// Post is what a webhook tells of one. It names no other post, which the partner might not be allowed to see.
type Post struct {
	ID             id.ID      `json:"id"`
	AuthorID       id.ID      `json:"authorId"`
	Text           string     `json:"text"`
	ContentWarning string     `json:"contentWarning,omitempty"`
	Language       string     `json:"language,omitempty"`
	Hashtags       []string   `json:"hashtags,omitempty"`
	MediaIDs       []id.ID    `json:"mediaIds,omitempty"`
	CreatedAt      time.Time  `json:"createdAt"`
	EditedAt       *time.Time `json:"editedAt,omitempty"`
}

type payload struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      struct {
		PostID id.ID `json:"postId"`
		Post   *Post `json:"post,omitempty"`
	} `json:"data"`
}

// Consumers turn changes to posts into deliveries.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{{Name: "notifications.webhooks", Concurrency: 16, Handlers: []events.Handler{
		events.On(func(ctx context.Context, event events.Event, post events.PostChanged) error {
			kind := PostCreated
			if post.Deleted {
				kind = PostDeleted
			} else if post.Edited {
				kind = PostUpdated
			}
			return s.enqueue(ctx, event, kind, post.PostID, post.AuthorID)
		}),
		events.On(func(ctx context.Context, event events.Event, post events.PostModerated) error {
			kind := PostUpdated
			if post.TakenDown {
				kind = PostDeleted
			}
			return s.enqueue(ctx, event, kind, post.PostID, post.AuthorID)
		}),
	}}}
}

// enqueue judges the post too, so that nothing is stored about what a partner may not see.
func (s *Service) enqueue(ctx context.Context, event events.Event, kind string, post, author id.ID) error {
	var deliveries []delivery.Delivery
	var failures error
	for after, more := "", true; more; {
		endpoints, err := s.deps.Deliveries.Endpoints(ctx, delivery.Webhook, after, hookBatch)
		failures, more = errors.Join(failures, err), len(endpoints) == hookBatch
		for _, e := range endpoints {
			d := delivery.Delivery{
				ID: delivery.IDOf(event.ID.Time(), event.ID, e.HolderID), Channel: e.Channel, Endpoint: e.Key, HolderID: e.HolderID,
				AccountID: author, Topic: kind, SubjectID: post,
			}
			if after = e.Key; e.Since.After(d.CreatedAt()) {
				continue
			}
			_, body, err := s.compose(ctx, d, e)
			if failures = errors.Join(failures, err); body != nil {
				deliveries = append(deliveries, d)
			}
		}
	}
	return errors.Join(failures, s.deps.Deliveries.Enqueue(ctx, s.deps.TTL, deliveries))
}

// compose returns no body unless the partner wants the delivery, and may see it now.
func (s *Service) compose(ctx context.Context, d delivery.Delivery, to delivery.Endpoint) (hook Hook, body []byte, err error) {
	if hook, err = delivery.Open[Hook](s.deps.Deliveries, to); err != nil || !slices.Contains(hook.Kinds, d.Topic) {
		return hook, nil, err
	}
	viewer, err := s.deps.Site.Viewer(ctx, to.HolderID)
	if err != nil || viewer.Anonymous() {
		return hook, nil, err
	}
	post, gone, err := s.deps.Site.Post(ctx, viewer, d.SubjectID)
	if removal := d.Topic == PostDeleted; err != nil || removal && !gone || !removal && post == nil {
		return hook, nil, err
	}
	p := payload{Type: d.Topic, Timestamp: d.CreatedAt()}
	p.Data.PostID, p.Data.Post = d.SubjectID, post
	body, err = json.Marshal(p)
	return hook, body, err
}

// Send implements delivery.Sender. As the standard asks, every failure is retried but 410, which ends the webhook.
func (s *Service) Send(ctx context.Context, d delivery.Delivery, to delivery.Endpoint) (delivery.Outcome, error) {
	hook, body, err := s.compose(ctx, d, to)
	if body == nil {
		return delivery.Withdraw("the partner may no longer see it, or no longer wants it"), err
	}
	request, err := s.request(ctx, hook, d.ID, body)
	if err != nil {
		return delivery.Outcome{}, err
	}
	response, err := s.deps.Client.Do(request)
	if err != nil {
		return delivery.Outcome{}, err
	}
	defer response.Body.Close()
	switch status := delivery.Status(response); {
	case status >= 200 && status < 300:
		return delivery.Outcome{State: delivery.Delivered}, nil
	case status == http.StatusGone:
		return delivery.Outcome{State: delivery.Failed, Reason: "the partner has ended its webhook", Gone: true}, nil
	default:
		return delivery.Outcome{State: delivery.Pending, Reason: http.StatusText(status)}, nil
	}
}

func (s *Service) request(ctx context.Context, hook Hook, message id.ID, body []byte) (*http.Request, error) {
	now, signatures := s.deps.Now(), []string{hook.Secret}
	if hook.Replaced != "" && now.Sub(hook.RotatedAt) < overlap {
		signatures = append(signatures, hook.Replaced)
	}
	for i, secret := range signatures {
		signer, err := standard.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		if signatures[i], err = signer.Sign(string(message), now, body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Tidings")
	request.Header.Set(standard.HeaderWebhookID, string(message))
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}
