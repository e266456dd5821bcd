// Package resume owns the sessions that MQTT clients leave with the site: what each has subscribed
// to, and how far it has acknowledged. A session is an account's, an app's for an account, or a partner's.
package resume

import (
	"context"
	"encoding/json"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
)

const (
	// Lifetime is how long an unused session is kept.
	Lifetime = 7 * 24 * time.Hour
	// MaxSessions is how many one owner keeps. Another pushes out the least recently used.
	MaxSessions = 100
)

// Owner is whose a session is. A partner has no account, and an account's own clients have no app.
type Owner struct{ Account, App id.ID }

// Key names a session.
type Key struct {
	Owner
	Client string
}

// Session is what a client has left.
type Session struct {
	Key
	// State is the gateway's JSON, or empty before it has saved any.
	State string
	Used  time.Time
}

// Store keeps sessions.
type Store interface {
	// Take gives a session to the holder, making it if there is none, and returns its state.
	Take(ctx context.Context, key Key, holder string, now time.Time) (string, error)
	// Save replaces the state of a session that is the holder's, and reports whether there was one.
	Save(ctx context.Context, key Key, holder, state string, now time.Time) (bool, error)
	Drop(ctx context.Context, key Key) error
	// Expire removes everybody's sessions that were last used before a time.
	Expire(ctx context.Context, before time.Time) error
	// Trim removes all of an owner's sessions but the most recently used.
	Trim(ctx context.Context, owner Owner, keep int) error
	// Of returns an account's sessions, by app and then by client.
	Of(ctx context.Context, account id.ID) ([]Session, error)
	Erase(ctx context.Context, account id.ID) error
}

// Service gives each viewer their own sessions. It takes the viewer from the context.
type Service struct {
	Store Store
	Now   func() time.Time
}

func keyOf(ctx context.Context, client string) Key {
	viewer := auth.From(ctx)
	return Key{Owner{viewer.UserID, viewer.ClientID}, client}
}

// Owner names the viewer as an owner, or is "" for an anonymous one.
func (Service) Owner(ctx context.Context) string {
	viewer := auth.From(ctx)
	return string(viewer.UserID + viewer.ClientID)
}

// Lifetime is how long an unused session is kept.
func (Service) Lifetime() time.Duration { return Lifetime }

// Take gives a session to a new holder, and returns its state, which is empty if it is new.
func (s Service) Take(ctx context.Context, client, holder string) (string, error) {
	key, now := keyOf(ctx, client), s.Now()
	if err := s.Store.Expire(ctx, now.Add(-Lifetime)); err != nil {
		return "", err
	}
	state, err := s.Store.Take(ctx, key, holder, now)
	if err == nil && state == "" {
		err = s.Store.Trim(ctx, key.Owner, MaxSessions)
	}
	return state, err
}

// Save replaces the state and reports true, unless the session is no longer the holder's.
func (s Service) Save(ctx context.Context, client, holder, state string) (bool, error) {
	return s.Store.Save(ctx, keyOf(ctx, client), holder, state, s.Now())
}

// Drop forgets a session.
func (s Service) Drop(ctx context.Context, client string) error {
	return s.Store.Drop(ctx, keyOf(ctx, client))
}

// Export writes the viewer's sessions, those of their apps included.
func (s Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	type record struct {
		ClientID string          `json:"clientId"`
		AppID    id.ID           `json:"appId,omitempty"`
		State    json.RawMessage `json:"state,omitempty"`
		UsedAt   time.Time       `json:"usedAt"`
	}
	return archive.List(w, "mqtt-sessions.json", func(string) ([]record, string, error) {
		sessions, err := s.Store.Of(ctx, viewer.UserID)
		records := make([]record, len(sessions))
		for i, session := range sessions {
			records[i] = record{session.Client, session.App, json.RawMessage(session.State), session.Used.UTC()}
		}
		return records, "", err
	})
}
