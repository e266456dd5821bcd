package feed

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

const (
	maxCharacters        = 1000
	maxBytes             = 10 << 10
	maxMentions          = 50
	maxWarningCharacters = 200
	maxWarningBytes      = 2 << 10
	maxLanguageBytes     = 64
	maxKeyBytes          = 200
)

// Wording is the part of a post that its author can change, as they sent it. Nil leaves a part as it is.
type Wording struct {
	Text, ContentWarning, Language *string
}

// wording is a Wording that has been checked and cleaned, with what its text holds.
type wording struct {
	Wording
	hashtags, handles []string
	holders           holders
}

func (s *Service) read(ctx context.Context, sent Wording) (w wording, err error) {
	if sent.ContentWarning != nil {
		w.ContentWarning = new(strings.TrimSpace(*sent.ContentWarning))
		if err := (text.Limit{Characters: maxWarningCharacters, Bytes: maxWarningBytes}).Check("contentWarning", *w.ContentWarning); err != nil {
			return w, err
		}
	}
	if sent.Language != nil {
		tag, err := languageTag(*sent.Language)
		if err != nil {
			return w, err
		}
		w.Language = &tag
	}
	if w.Text = sent.Text; w.Text != nil {
		if err := (text.Limit{Characters: maxCharacters, Bytes: maxBytes}).Check("text", *w.Text); err != nil {
			return w, err
		}
		if w.hashtags, w.handles = tagsAndHandles(*w.Text); len(w.handles) > maxMentions {
			return w, fault.In("text", fault.LimitExceeded, "a post can mention at most %d accounts", maxMentions)
		}
		w.holders, err = s.resolve(ctx, w.handles)
	}
	return w, err
}

func (w wording) applyTo(post *Post) error {
	if w.Text != nil {
		post.Text, post.Hashtags, post.MentionIDs = *w.Text, w.hashtags, w.mentions(post)
	}
	if w.ContentWarning != nil {
		post.ContentWarning = *w.ContentWarning
	}
	if w.Language != nil {
		post.Language = *w.Language
	}
	if strings.TrimSpace(post.Text) == "" && len(post.MediaIDs) == 0 && post.Quote.PostID == "" {
		return fault.Invalid("text", "a post needs text, media or a quote")
	}
	return nil
}

// languageTag returns the canonical form of a BCP 47 tag, which is empty for no known language.
func languageTag(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", nil
	}
	if len(typed) > maxLanguageBytes {
		return "", fault.In("language", fault.LimitExceeded, "language is %d bytes long, and the limit is %d", len(typed), maxLanguageBytes)
	}
	tag, err := language.Parse(typed)
	if err != nil {
		return "", fault.Invalid("language", "language is not a BCP 47 tag, such as en or pt-BR")
	}
	if tag.IsRoot() {
		return "", nil
	}
	return tag.String(), nil
}

// mentions returns the accounts that the text would have a post reach. A handle that nobody has is plain
// text. One that the post already holds reaches nobody new, since a stranger may have taken it meanwhile.
func (w wording) mentions(post *Post) []id.ID {
	_, handles := tagsAndHandles(post.Text)
	held := w.holders.of(handles)
	return slices.DeleteFunc(w.holders.of(w.handles), func(account id.ID) bool {
		return slices.Contains(held, account) && !slices.Contains(post.MentionIDs, account)
	})
}

func checkKey(key string) error {
	return text.Limit{Characters: maxKeyBytes, Bytes: maxKeyBytes}.Check("idempotencyKey", key)
}
