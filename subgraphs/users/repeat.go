package users

import (
	"cmp"
	"context"
	"crypto/sha256"

	"github.com/oklog/ulid/v2"

	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/text"
)

// Derive returns a secret that only this site can work out from a thing's ID and the key that made
// it. So a repeat can be given the secret again, though only its hash is stored.
func (s *Service) Derive(thing id.ID, key idempotency.Key) string {
	return s.deps.Keys.Refresh.Sign("idempotent", string(thing), string(key))
}

// marked returns an account's ID with a digest of its time and a key in place of its random part. So
// the one write that makes the account also stores the key.
func (s *Service) marked(account id.ID, key idempotency.Key) id.ID {
	var marked ulid.ULID
	_ = marked.SetTime(ulid.Timestamp(account.Time())) // An ID's time fits.
	digest := sha256.Sum256([]byte(s.Derive(id.Of(id.User, marked.String()), key)))
	copy(marked[6:], digest[:])
	return id.Of(id.User, marked.String())
}

// SignedUp signs in to the account that the applicant's key has made, or returns nil if it has made
// none. The key is no proof: the password is checked as at any sign-in.
func (s *Service) SignedUp(ctx context.Context, applicant Applicant) (*Grant, error) {
	if applicant.Key == "" {
		return nil, nil
	}
	handle := text.HandleKey(applicant.Handle)
	owners, err := s.deps.Store.Owners(ctx, []string{handle})
	if owner := owners[handle]; owner == "" || owner != s.marked(owner, applicant.key()) {
		return nil, err
	}
	return s.SignIn(ctx, handle, Proof{Password: applicant.Password}, Session{Key: applicant.Key})
}

// key differs for each handle, so that applicants who choose one key at one moment get different IDs.
func (a Applicant) key() idempotency.Key {
	return a.Key + idempotency.Key(" "+text.HandleKey(a.Handle))
}

// grantAgain answers a repeat with the session that its key has started, and that session's first
// refresh token. Once that token has been traded, the first answer is known to have arrived.
func (s *Service) grantAgain(ctx context.Context, proven Proven, first id.ID, key idempotency.Key) (*Grant, error) {
	session, err := s.liveSession(cache.Bypass(ctx), first)
	token, refresh := s.newRefresh(first, s.Derive(first, key))
	if session == nil || session.Epoch != proven.Epoch || session.Refresh.Hash != refresh.Hash {
		return nil, cmp.Or(err, fault.In("idempotencyKey", fault.Conflict, "this key's login session has been refreshed or ended: sign in with a new key"))
	}
	return s.grant(ctx, *session, token)
}
