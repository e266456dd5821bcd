package personal

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

const (
	// Path is where archives are served.
	Path = "/account/export"

	linkFormat   = "1"
	linkLifetime = 10 * time.Minute
)

// Link is where an account's archive can be fetched, and until when.
type Link struct {
	URL       string
	ExpiresAt time.Time
}

// Export returns a Link to the viewer's archive. It stands or falls with their login session.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, proof users.Proof) (*Link, error) {
	proven, err := s.deps.Users.Confirm(ctx, viewer, proof)
	if err != nil {
		return nil, err
	}
	expires := s.deps.Now().Add(linkLifetime).Truncate(time.Second)
	claims := strings.Join([]string{linkFormat, string(viewer.UserID), string(viewer.SessionID), strconv.FormatInt(expires.Unix(), 10)}, ".")
	token := claims + "." + s.deps.URLKey.Sign(claims, strconv.FormatInt(proven.Epoch, 10))
	return &Link{URL: s.deps.BaseURL + Path + "?" + url.Values{"token": {token}}.Encode(), ExpiresAt: expires}, nil
}

// holder returns the viewer whom a Link's token proves at a given time, and their account as it is now.
func (s *Service) holder(ctx context.Context, token string, at time.Time) (auth.Viewer, *users.User, error) {
	void := fault.New(fault.NotFound, "this link is wrong, or has lapsed: call exportAccount for another")
	parts := strings.Split(token, ".")
	if len(parts) != 5 || parts[0] != linkFormat {
		return auth.Viewer{}, nil, void
	}
	viewer := auth.Viewer{UserID: id.ID(parts[1]), SessionID: id.ID(parts[2])}
	expires, _ := strconv.ParseInt(parts[3], 10, 64)
	found, err := s.deps.Users.Read(ctx, []id.ID{viewer.UserID})
	user := found[viewer.UserID]
	if user == nil || at.Unix() >= expires || !s.deps.URLKey.Signed(parts[4], strings.Join(parts[:4], "."), strconv.FormatInt(user.Epoch, 10)) {
		return auth.Viewer{}, nil, cmp.Or(err, void)
	}
	if _, err = s.deps.Users.Admit(ctx, viewer); fault.Is(err, fault.Unauthenticated) {
		err = void
	}
	return viewer, user, err
}
