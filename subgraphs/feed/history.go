package feed

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
)

// History returns the earlier versions of posts that the viewer may see. Each is judged with its own
// mentions, so an edit that lets someone in does not show them what was written without them.
func (s *Service) History(ctx context.Context, viewer auth.Viewer, posts []*Post) (map[id.ID][]Version, error) {
	history, err := s.versions(ctx, posts)
	if len(history) == 0 || err != nil {
		return nil, err
	}
	all, err := s.judgeAll(ctx, viewer, slices.Collect(maps.Keys(history)))
	if err != nil {
		return nil, err
	}
	var handles []string
	for postID, post := range all {
		if !post.readableUnmentioned(viewer) {
			for _, version := range history[postID] {
				handles = append(handles, version.handles()...)
			}
		}
	}
	holders, err := s.resolve(ctx, handles)
	if err != nil {
		return nil, err
	}
	readable := make(map[id.ID][]Version, len(all))
	for postID, post := range all {
		if post.readableUnmentioned(viewer) {
			readable[postID] = history[postID]
		} else if post.verdict >= withheld {
			readable[postID] = mentioning(viewer.UserID, history[postID], holders)
		}
	}
	return readable, nil
}

// mentioning returns the versions that reached an account by its handle. A handle that was written before
// the account existed meant someone else, for as long as it stayed in the text.
func mentioning(account id.ID, versions []Version, holders holders) (found []Version) {
	named, meant := false, false
	for _, version := range versions {
		if !named {
			meant = !version.CreatedAt.Before(account.Time())
		}
		if named = slices.Contains(holders.of(version.handles()), account); named && meant {
			found = append(found, version)
		}
	}
	return found
}

func (v Version) handles() []string {
	_, handles := tagsAndHandles(v.Text)
	return handles
}

// readableUnmentioned reports whether the viewer can read the post, and could if it mentioned nobody.
func (j judged) readableUnmentioned(viewer auth.Viewer) bool {
	post := *j.Post
	post.MentionIDs = nil
	return min(j.verdict, judge(viewer.UserID, &post, j.author, j.listed)) >= withheld
}

// EarlierWords returns the warning and text of each earlier version, for moderators. It checks nobody's access.
func (s *Service) EarlierWords(ctx context.Context, posts []*Post) (map[id.ID][]string, error) {
	history, err := s.versions(ctx, posts)
	words := make(map[id.ID][]string, len(history))
	for postID, versions := range history {
		for _, version := range versions {
			words[postID] = append(words[postID], lines(version.ContentWarning, version.Text))
		}
	}
	return words, err
}

func (s *Service) versions(ctx context.Context, posts []*Post) (map[id.ID][]Version, error) {
	edited := idsWhere(posts, func(p *Post) bool { return p.Edits > 0 })
	if len(edited) == 0 {
		return nil, nil
	}
	return s.deps.Store.Versions(ctx, edited)
}
