package cached

import (
	"context"
	"sync/atomic"
	"time"

	"tidings/internal/cache"
	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/users"
)

const writeTimeout = 30 * time.Second

// Sessions returns the store with its sessions cached. Whoever judges a refresh token must read
// under cache.Bypass, since a copy may not show another process's rotation yet.
func Sessions(inner users.SessionStore, c *cache.Cache) users.SessionStore {
	load := func(ctx context.Context, ids []id.ID) (map[id.ID]*users.Session, error) {
		session, err := inner.Session(ctx, ids[0]) // Sessions are only read one at a time.
		return map[id.ID]*users.Session{ids[0]: session}, err
	}
	return &sessions{inner: inner, table: cache.Table[users.Session]{Cache: c, Kind: id.Session, Format: 2, Load: load}}
}

type sessions struct {
	inner users.SessionStore
	table cache.Table[users.Session]
	swept atomic.Pointer[time.Time] // Sessions that expired before this may have been deleted.
}

func (s *sessions) CreateSession(ctx context.Context, session users.Session) error {
	err := s.inner.CreateSession(ctx, session)
	if err == nil {
		s.table.Created(ctx, session.ID)
	}
	return err
}

func (s *sessions) Session(ctx context.Context, sessionID id.ID) (*users.Session, error) {
	found, err := s.table.Get(ctx, []id.ID{sessionID})
	session := found[sessionID]
	if swept := s.swept.Load(); session != nil && swept != nil && session.Refresh.ExpiresAt.Before(*swept) {
		return s.inner.Session(ctx, sessionID)
	}
	return session, err
}

func (s *sessions) SessionsOf(ctx context.Context, query page.Query) ([]users.Session, error) {
	return s.inner.SessionsOf(ctx, query)
}

// Rotate replaces the copy after a refusal too, so that a caller who tries again reads the truth.
func (s *sessions) Rotate(ctx context.Context, session id.ID, from string, next users.Refresh) (bool, error) {
	defer s.table.Changed(ctx, session)
	return s.inner.Rotate(ctx, session, from, next)
}

func (s *sessions) SetDevice(ctx context.Context, session id.ID, d device.Device) error {
	defer s.table.Changed(ctx, session)
	return s.inner.SetDevice(ctx, session, d)
}

func (s *sessions) SetResume(ctx context.Context, session id.ID, state string) error {
	defer s.table.Changed(ctx, session)
	return s.inner.SetResume(ctx, session, state)
}

// DeleteSession outlasts a caller that hangs up. An abandoned delete could commit after its purge,
// and sessions have no events to mend that.
func (s *sessions) DeleteSession(ctx context.Context, session id.ID) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	err := s.inner.DeleteSession(ctx, session)
	_ = s.table.Cache.Purge(ctx, id.Session, session) // The cache makes up for a failure.
	return err
}

// DeleteExpired purges nothing: it cannot name the sessions, and their copies show that they have expired.
func (s *sessions) DeleteExpired(ctx context.Context, before time.Time) error {
	s.swept.Store(&before)
	return s.inner.DeleteExpired(ctx, before)
}
