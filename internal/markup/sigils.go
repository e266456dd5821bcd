package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tidings/internal/text"
)

// hashtag reads the tag whose # runs from start to name. It rules out C#sharp, &#x27; and #1.
func hashtag(body string, start, name int) Entity {
	tag := leading(body[name:], func(r rune) bool {
		return inWord(r) || r == '_' || r >= utf8.RuneSelf && (unicode.IsMark(r) || strings.ContainsRune(joiners+"〜～", r))
	})
	if strings.HasPrefix(body[name+len(tag):], "://") {
		tag = tag[:len(tag)-len(webScheme(tag))]
	}
	tag = strings.TrimRight(tag, "·・")
	before, initial := last(body[:start]), first(tag)
	if inWord(before) || before == '&' || !strings.ContainsFunc(tag, unicode.IsLetter) ||
		initial != '_' && !unicode.In(initial, unicode.L, unicode.Nd) {
		return Entity{End: name}
	}
	return Entity{Hashtag, start, name + len(tag), tag}
}

// mention reads the handle whose @ runs from start to name. It rules out @name@example.org, and @caf as
// part of @café. Other scripts may touch a mention, since some are written without spaces.
func mention(body string, start, name int) Entity {
	handle := leading(body[name:], inHandle)
	rest := body[name+len(handle):]
	if handle == "" || utf8.RuneCountInString(handle) > text.MaxHandle || attached(body[:start]) ||
		inAddress(first(rest)) || strings.HasPrefix(rest, "://") {
		return Entity{End: name}
	}
	return Entity{Mention, start, name + len(handle), handle}
}

// inHandle also takes the full-width forms that East Asian keyboards type.
func inHandle(r rune) bool {
	if '！' <= r && r <= '～' {
		r -= '！' - '!'
	}
	return text.InHandle(r)
}

func inAddress(r rune) bool { return latin(r) || inHandle(r) || r == '@' || r == '＠' }

// attached reports whether an @ after this text is inside a word, as in name@example.org and d*@n.
// The RT of a quotation typed by hand is a word of its own.
func attached(before string) bool {
	switch n := len(before); {
	case n >= 2 && strings.EqualFold(before[n-2:], "RT"):
		before = before[:n-2]
		return inAddress(last(before)) || strings.ContainsRune(".+-", last(before))
	case strings.ContainsRune("!#$%&*", last(before)):
		before = before[:n-1]
	}
	return inAddress(last(before))
}
