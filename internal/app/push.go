package app

import (
	"cmp"
	"context"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/markup"
)

// pushSite gives push what it needs of accounts, apps and posts.
type pushSite struct{ *services }

// Viewer admits the session as its own token would be. An app that has lost the scope is nobody.
func (s pushSite) Viewer(ctx context.Context, account, sessionID id.ID) (auth.Viewer, error) {
	viewer := auth.Viewer{UserID: account, SessionID: sessionID}
	session, err := s.users.CurrentSession(ctx, viewer)
	if session == nil {
		return auth.Viewer{}, err
	}
	viewer.ClientID, viewer.Scope = session.ClientID, session.Scope
	if viewer, err = s.users.Admit(ctx, viewer); err == nil && viewer.ClientID != "" {
		viewer, _, err = s.partners.Admit(ctx, viewer)
	}
	if fault.Is(err, fault.Unauthenticated) || viewer.Meets(auth.EntityNeed("Notification")) != nil {
		return auth.Viewer{}, nil //nolint:nilerr // A refusal is the answer.
	}
	return viewer, err
}

func (s pushSite) Name(ctx context.Context, viewer auth.Viewer, account id.ID) (string, error) {
	found, err := s.users.Users(ctx, viewer, []id.ID{account})
	if user := found[account]; user != nil {
		return cmp.Or(strings.TrimSpace(user.DisplayName), "@"+user.Handle), nil
	}
	return "", err
}

// Preview shows a content warning in place of the text.
func (s pushSite) Preview(ctx context.Context, viewer auth.Viewer, postID id.ID) (string, bool, error) {
	post, _, err := s.feed.Find(ctx, viewer, postID)
	if post == nil {
		return "", false, err
	}
	if post.AuthorID != viewer.UserID {
		interests, err := s.social.Interests(ctx, viewer.UserID)
		if err != nil || markup.NewMatcher(interests.Words).Matches(post.Words()) {
			return "", false, err
		}
	}
	return cmp.Or(post.ContentWarning, post.Text), true, nil
}
