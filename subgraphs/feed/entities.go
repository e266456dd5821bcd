package feed

import (
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/markup"
	"tidings/internal/text"
)

// EntityKind is what a stretch of text means.
type EntityKind string

// The values of the TextEntityKind enum.
const (
	HashtagEntity EntityKind = "HASHTAG"
	MentionEntity EntityKind = "MENTION"
	LinkEntity    EntityKind = "LINK"
)

// TextEntity is a hashtag, mention or link in a post's text.
type TextEntity struct {
	Kind       EntityKind
	Start, End int
	Value      string
	Account    *Account // Of a mention.
}

// Entities returns those of each post, which the viewer may see. They are found as the text is read, so
// none are stored. A mention is left out if it reached nobody, or an account that the viewer may not see.
func (s *Service) Entities(ctx context.Context, viewer auth.Viewer, posts []*Post, unit text.Unit) (map[id.ID][]*TextEntity, error) {
	parsed := make(map[id.ID][]markup.Entity, len(posts))
	var handles []string
	var mentioned []id.ID
	for _, post := range posts {
		parsed[post.ID] = markup.Parse(post.Text)
		if len(post.MentionIDs) > 0 {
			handles, mentioned = append(handles, distinct(parsed[post.ID], markup.Mention)...), append(mentioned, post.MentionIDs...)
		}
	}
	holders, err := s.resolve(ctx, handles)
	if err != nil {
		return nil, err
	}
	var accounts map[id.ID]*Account
	if len(mentioned) > 0 {
		if accounts, err = s.Accounts(ctx, viewer, id.Unique(mentioned)); err != nil {
			return nil, err
		}
	}
	entities := make(map[id.ID][]*TextEntity, len(posts))
	for _, post := range posts {
		entities[post.ID] = slices.DeleteFunc(measure(post.Text, parsed[post.ID], unit), func(e *TextEntity) bool {
			if e.Kind != MentionEntity {
				return false
			}
			// A handle may have been taken since the post was written.
			e.Account = accounts[holders[text.HandleKey(e.Value)]]
			return e.Account == nil || !slices.Contains(post.MentionIDs, e.Account.ID)
		})
	}
	return entities, nil
}

func measure(body string, parsed []markup.Entity, unit text.Unit) []*TextEntity {
	kinds := map[markup.Kind]EntityKind{markup.Hashtag: HashtagEntity, markup.Mention: MentionEntity, markup.Link: LinkEntity}
	entities := make([]*TextEntity, len(parsed))
	offset := unit.Ruler(body)
	for i, e := range parsed {
		entities[i] = &TextEntity{Kind: kinds[e.Kind], Start: offset(e.Start), End: offset(e.End), Value: e.Value}
	}
	return entities
}

// tagsAndHandles returns the hashtags and the mentioned handles in a text.
func tagsAndHandles(body string) (hashtags, handles []string) {
	parsed := markup.Parse(body)
	return distinct(parsed, markup.Hashtag), distinct(parsed, markup.Mention)
}

// distinct returns the values of one kind, each once, as first typed.
func distinct(parsed []markup.Entity, kind markup.Kind) (values []string) {
	seen := map[string]bool{}
	for _, e := range parsed {
		if e.Kind != kind {
			continue
		}
		if key := text.Caseless(e.Value); !seen[key] {
			seen[key], values = true, append(values, e.Value)
		}
	}
	return values
}

// holders is the account that has each handle, by text.HandleKey.
type holders map[string]id.ID

func (s *Service) resolve(ctx context.Context, handles []string) (holders, error) {
	if len(handles) == 0 {
		return nil, nil
	}
	return s.deps.Directory.Resolve(ctx, handles)
}

func (h holders) of(handles []string) []id.ID {
	if len(handles) == 0 {
		return nil
	}
	return id.Each(handles, func(handle string) id.ID { return h[text.HandleKey(handle)] })
}
