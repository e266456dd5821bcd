// Package outside owns the tokens of an issuer that a team already has, and the accounts of its subjects.
package outside

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/maypok86/otter/v2"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/vault"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/oauth"
)

const (
	// skew is how far ahead of this site's clock the issuer's may be.
	skew           = time.Minute
	cachedSubjects = 100_000
)

// Deps is what an Issuer needs.
type Deps struct {
	URL, Audience string
	Links         oauth.Links
	Users         *users.Service
	Index         vault.Signer // A subject may be an email address, so only a digest is stored.
	IDs           *id.Source
	Now           func() time.Time
}

// Issuer is an OpenID provider whose tokens the site accepts.
type Issuer struct {
	deps     Deps
	keys     *keys
	accounts *otter.Cache[string, id.ID]
}

// New returns an Issuer, which is first called when one of its tokens arrives.
func New(deps Deps) *Issuer {
	return &Issuer{deps, newKeys(deps.URL, deps.Now), otter.Must(&otter.Options[string, id.ID]{
		MaximumSize: cachedSubjects, ExpiryCalculator: otter.ExpiryWriting[string, id.ID](time.Hour),
	})}
}

type claims struct {
	jwt.Claims
	Name     string `json:"name"`
	Username string `json:"preferred_username"`
	Nickname string `json:"nickname"`
}

func parse(token string) (*jose.JSONWebSignature, error) {
	return jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{
		jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
	})
}

// Named reports whether a token says that it is this issuer's.
func (i *Issuer) Named(token string) bool {
	var c struct {
		Issuer string `json:"iss"`
	}
	signed, err := parse(token)
	return err == nil && json.Unmarshal(signed.UnsafePayloadWithoutVerification(), &c) == nil && i.is(c.Issuer)
}

// is allows for a slash at the end, which some issuers have and their operators leave out.
func (i *Issuer) is(issuer string) bool {
	return strings.TrimRight(issuer, "/") == strings.TrimRight(i.deps.URL, "/")
}

// Verify returns the viewer of one of the issuer's tokens, and when it expires. It makes the account
// of a new subject. It does not know whether an account can be used.
func (i *Issuer) Verify(ctx context.Context, token string) (auth.Viewer, time.Time, error) {
	c, err := i.claims(ctx, token)
	if err != nil {
		return auth.Viewer{}, time.Time{}, err
	}
	user, err := i.account(ctx, c)
	return auth.Viewer{UserID: user}, c.Expiry.Time(), err
}

func refused(why string) error {
	return fault.New(fault.Unauthenticated, "the outside issuer's token %s", why)
}

func (i *Issuer) claims(ctx context.Context, token string) (c claims, err error) {
	signed, err := parse(token)
	if err != nil {
		return c, refused("is not valid")
	}
	payload, err := i.keys.verify(ctx, signed)
	if err != nil {
		return c, err
	}
	switch now := i.deps.Now(); {
	case json.Unmarshal(payload, &c) != nil || !i.is(c.Issuer) || c.Subject == "" || c.Expiry == nil || c.IssuedAt == nil:
		return c, refused("must have the claims iss, sub, exp and iat")
	case !c.Audience.Contains(i.deps.Audience):
		return c, refused("is for another audience")
	case !now.Before(c.Expiry.Time()):
		return c, refused("has expired")
	case c.ValidateWithLeeway(jwt.Expected{Time: now}, skew) != nil:
		return c, refused("is not valid yet")
	}
	return c, nil
}
