// Package webhooks owns telling partners of changes to public posts, signed as Standard Webhooks.
package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/notifications/delivery"
)

// The kinds of webhook. They are stored, and sent as the type.
const (
	PostCreated = "post.created"
	PostUpdated = "post.updated"
	PostDeleted = "post.deleted"
)

const (
	secretPrefix                   = "whsec_"
	leastSecret, mostSecret, fresh = 24, 64, 32 // In bytes.
	// overlap is how long a replaced secret goes on signing beside the new one.
	overlap = 24 * time.Hour
)

// Site is what this package asks of other subgraphs.
type Site interface {
	// Viewer returns whom a partner reads as. That is nobody if it is revoked, or may not read posts.
	Viewer(ctx context.Context, partner id.ID) (auth.Viewer, error)
	// Post returns a post if the viewer may see it. If not, gone is whether they may know that it has been removed.
	Post(ctx context.Context, viewer auth.Viewer, post id.ID) (_ *Post, gone bool, _ error)
}

// Deps is what a Service needs.
type Deps struct {
	Deliveries *delivery.Service
	Site       Site
	Client     *http.Client
	Reach      delivery.Reach
	TTL        time.Duration
	Now        func() time.Time
}

// Service holds the rules of webhooks.
type Service struct{ deps Deps }

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps} }

// Hook is a partner's webhook. Its JSON is stored, sealed.
type Hook struct {
	URL       string    `json:"url"`
	Kinds     []string  `json:"kinds"`
	Secret    string    `json:"secret"`
	Replaced  string    `json:"replaced,omitempty"` // The secret before.
	RotatedAt time.Time `json:"rotatedAt,omitzero"`
}

// Change sets the parts of a Hook that are not empty.
type Change struct {
	URL, Secret string
	Kinds       []string
	NewSecret   bool
}

// Hook returns a partner's, or nil.
func (s *Service) Hook(ctx context.Context, partner id.ID) (*Hook, error) {
	endpoints, err := s.deps.Deliveries.EndpointsOf(ctx, partner)
	if len(endpoints) == 0 {
		return nil, err
	}
	return delivery.Open[*Hook](s.deps.Deliveries, endpoints[0])
}

// Set makes or changes a partner's webhook. A new one has every kind and a random secret, unless the change says otherwise.
func (s *Service) Set(ctx context.Context, partner id.ID, change Change) (*Hook, error) {
	if viewer, err := s.deps.Site.Viewer(ctx, partner); err != nil {
		return nil, err
	} else if viewer.Anonymous() {
		return nil, fault.New(fault.Conflict, "a webhook is for a partner that has a secret and the scope read, and is not revoked")
	}
	hook, err := s.Hook(ctx, partner)
	if err != nil {
		return nil, err
	}
	if hook == nil {
		hook = &Hook{Kinds: kinds()}
	}
	if err := s.apply(change, hook); err != nil {
		return nil, err
	}
	_, err = delivery.Register(ctx, s.deps.Deliveries, delivery.Endpoint{Channel: delivery.Webhook, HolderID: partner, OwnerID: partner}, string(partner), hook)
	return hook, err
}

func kinds() []string { return []string{PostCreated, PostDeleted, PostUpdated} }

func (s *Service) apply(change Change, hook *Hook) (err error) {
	if change.URL != "" || hook.URL == "" {
		if hook.URL, err = s.deps.Reach.CleanURL("url", change.URL); err != nil {
			return err
		}
	}
	if len(change.Kinds) > 0 {
		typed := strings.Join(change.Kinds, " ")
		hook.Kinds = slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(typed))))
		if len(hook.Kinds) == 0 || slices.ContainsFunc(hook.Kinds, func(kind string) bool { return !slices.Contains(kinds(), kind) }) {
			return fault.Invalid("kind", "the kinds are %s, and %q is not among them", strings.Join(kinds(), ", "), typed)
		}
	}
	key := make([]byte, fresh)
	switch {
	case change.Secret != "":
		key, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(strings.TrimSpace(change.Secret), secretPrefix), "="))
		if err != nil || len(key) < leastSecret || len(key) > mostSecret {
			return fault.Invalid("secret", "a secret is %s and then %d to %d bytes in base64", secretPrefix, leastSecret, mostSecret)
		}
	case change.NewSecret || hook.Secret == "":
		_, _ = rand.Read(key) // It never fails.
	default:
		return nil
	}
	if secret := secretPrefix + base64.StdEncoding.EncodeToString(key); secret != hook.Secret {
		hook.Secret, hook.Replaced, hook.RotatedAt = secret, hook.Secret, s.deps.Now().UTC()
	}
	return nil
}

// Replay queues afresh what could not be delivered to a partner, and returns how much that was.
func (s *Service) Replay(ctx context.Context, partner id.ID) (int, error) {
	return s.deps.Deliveries.Replay(ctx, partner, s.deps.TTL)
}
