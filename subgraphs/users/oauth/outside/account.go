package outside

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
	"tidings/subgraphs/users/oauth"
)

const (
	handleTries = 8
	maxName     = 100
)

// account returns a subject's account. Nothing else in a token leads to one: an issuer's word on an
// email address must not open an account that someone made here.
func (i *Issuer) account(ctx context.Context, c claims) (id.ID, error) {
	subject := i.deps.Index.Sign("subject", c.Issuer, c.Subject)
	// A link changes only once its account is closed, so a remembered one holds while that exists.
	if user, known := i.accounts.GetIfPresent(subject); known {
		if exists, err := i.exists(ctx, user); exists || err != nil {
			return user, err
		}
	}
	user, err := i.link(cache.Bypass(ctx), subject, c)
	if err == nil {
		i.accounts.Set(subject, user)
	}
	return user, err
}

func (i *Issuer) exists(ctx context.Context, user id.ID) (bool, error) {
	found, err := i.deps.Users.Read(ctx, []id.ID{user})
	return found[user] != nil, err
}

// link chooses the account's ID before it makes the account. So callers that race agree on it, and a
// crash between the two is mended by the next token.
func (i *Issuer) link(ctx context.Context, subject string, c claims) (id.ID, error) {
	user, err := i.deps.Links.Linked(ctx, subject)
	if err != nil {
		return "", err
	}
	if exists, err := i.exists(ctx, user); exists || err != nil {
		return user, err
	}
	// A token from before a deletion must not make the account anew.
	if issued := c.IssuedAt.Time(); i.deps.Now().Sub(issued) < oauth.ErasureMemory {
		if err := i.deps.Links.Link(ctx, subject, i.deps.IDs.New(id.User), issued); err != nil {
			return "", err
		}
	}
	if user, err = i.deps.Links.Linked(ctx, subject); user == "" {
		return "", cmp.Or(err, refused("is too old to make an account with, or is from before one was deleted: sign in again"))
	}
	return user, i.provision(ctx, user, c)
}

func (i *Issuer) provision(ctx context.Context, user id.ID, c claims) (err error) {
	base := cmp.Or(handleFrom(c.Username), handleFrom(c.Nickname), handleFrom(c.Name), "user")
	for try, suffix, most := 0, "", 100; try < handleTries; try, suffix, most = try+1, strconv.Itoa(rand.N(most)), most*10 {
		if err = i.deps.Users.Provision(ctx, user, base[:min(len(base), text.MaxHandle-len(suffix))]+suffix, text.Label(c.Name, maxName)); err == nil {
			return nil
		}
		if exists, readErr := i.exists(ctx, user); exists || readErr != nil {
			return readErr
		}
		if !fault.Is(err, fault.Conflict) {
			break
		}
	}
	return err
}

// handleFrom keeps what a handle may hold of a name, less its accents and any domain.
func handleFrom(name string) string {
	name, _, _ = strings.Cut(text.Handle(name), "@")
	return strings.Map(func(r rune) rune {
		if text.InHandle(r) {
			return r
		}
		return -1
	}, norm.NFKD.String(name))
}
