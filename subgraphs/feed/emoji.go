package feed

import (
	"cmp"
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/emoji"
	"tidings/internal/fault"
	"tidings/internal/id"
)

const (
	maxEmojiGiven = 8 // By one account, to one post.
	maxEmojiShown = 20
)

// ParseEmoji returns the kind of reaction that was typed in the argument emoji.
func ParseEmoji(typed string) (ReactionKind, error) {
	e, ok := emoji.Parse(typed)
	if !ok {
		return "", fault.Invalid("emoji", "emoji must be exactly one emoji, such as 👍, and not its name")
	}
	return EmojiKind(e), nil
}

// Emoji returns each post's most given emoji, and the viewer's own. The caller has checked that the
// viewer may see those posts.
func (s *Service) Emoji(ctx context.Context, viewer auth.Viewer, posts []id.ID) (map[id.ID][]*EmojiTally, error) {
	tallies, err := s.deps.Store.EmojiTallies(ctx, viewer.UserID, posts)
	listed := make(map[id.ID][]*EmojiTally, len(posts))
	for _, post := range posts {
		all, kept := tallies[post], []*EmojiTally{}
		slices.SortFunc(all, func(a, b EmojiTally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Which, b.Which)) })
		for i, tally := range all {
			if i < maxEmojiShown || tally.ViewerReacted {
				kept = append(kept, &tally)
			}
		}
		listed[post] = kept
	}
	return listed, err
}
