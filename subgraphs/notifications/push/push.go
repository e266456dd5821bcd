// Package push owns telling devices that are offline of their account's notifications. A package
// beneath it speaks each service's protocol.
package push

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/delivery"
)

// Channels returns those that reach devices.
func Channels() []delivery.Channel {
	return []delivery.Channel{delivery.APNs, delivery.FCM, delivery.WebPush}
}

// Address is what a service needs to reach one device. Its JSON is stored, sealed.
type Address struct {
	Token  string `json:"token"` // For Web Push, the endpoint's URL.
	P256dh string `json:"p256dh,omitempty"`
	Auth   string `json:"auth,omitempty"`
}

// Provider speaks to one push service.
type Provider interface {
	// Clean returns an address in its one stored form, or refuses it, naming the field.
	Clean(typed Address) (Address, error)
	// Send makes one attempt.
	Send(ctx context.Context, to Address, message Message) (delivery.Outcome, error)
}

// Site is what this package asks of other subgraphs.
type Site interface {
	// Viewer returns whom a login session reads as. That is nobody once it has ended.
	Viewer(ctx context.Context, account, session id.ID) (auth.Viewer, error)
	// Name returns what to call an account, or nothing if the viewer may not see it.
	Name(ctx context.Context, viewer auth.Viewer, account id.ID) (string, error)
	// Preview returns what to show of a post, and whether the viewer may see it and has not muted its words.
	Preview(ctx context.Context, viewer auth.Viewer, post id.ID) (string, bool, error)
}

// Deps is what a Service needs.
type Deps struct {
	Deliveries *delivery.Service
	Inbox      *notifications.Service
	Site       Site
	Providers  map[delivery.Channel]Provider // Those that the site is set up for.
	WebPushKey string
	TTL        time.Duration
	Now        func() time.Time
}

// Service holds the rules of push.
type Service struct {
	deps  Deps
	swept map[delivery.Channel]string // How far Sweep has come.
}

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps: deps, swept: map[delivery.Channel]string{}} }

// Services tells an app how it can register.
type Services struct {
	Available  []delivery.Channel
	WebPushKey *string
}

// Services returns those that the site is set up for.
func (s *Service) Services() *Services {
	services := &Services{Available: []delivery.Channel{}}
	for _, channel := range Channels() {
		if s.deps.Providers[channel] != nil {
			services.Available = append(services.Available, channel)
		}
	}
	if s.deps.WebPushKey != "" {
		services.WebPushKey = &s.deps.WebPushKey
	}
	return services
}
